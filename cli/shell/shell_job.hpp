#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cli/shell/printed_output.hpp"
#include "os/process/signals.hpp"
#include "task_runner/chain/chain.hpp"
#include "task_runner/local/job_scratch.hpp"

namespace faro::cli {

/// A chain of jobs on its backend, whose inputs may be pipes and whose output may be stdout. Backends know
/// only files, so both pass through private folders, which the destructor removes.
class ShellJob {
 public:
  ShellJob(task_runner::JobRequest request, bool is_on_yarn)
      : request_(std::move(request)), is_on_yarn_(is_on_yarn) {}

  /// As task_runner::run_chain(). An output that is in the way is refused before any pipe is read.
  std::vector<task_runner::JobResult> run(task_runner::JobObserver& observer);
  /// Prints the parts if the output is stdout. Call it once run() has succeeded.
  void print_output();

 private:
  /// A private folder of this machine, created on the first call.
  std::string scratch();

  task_runner::JobRequest request_;
  bool is_on_yarn_;
  std::optional<PrintedOutput> printed_;
  /// While there is a scratch folder, a signal must not end the process by itself.
  std::optional<os::Interrupts> interrupts_;
  std::optional<task_runner::JobScratch> scratch_;
  std::unique_ptr<task_runner::Backend> backend_;
  /// Where the backend has put the last job's output.
  std::string output_;
};

}  // namespace faro::cli
