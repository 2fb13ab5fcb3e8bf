#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "task_runner/chain/job_result.hpp"
#include "task_runner/plan/job_plan.hpp"

namespace faro::task_runner {

/// Where a chain's output goes.
struct OutputRequest {
  /// As the user gave it. On a cluster, empty means a private folder that lasts as long as the backend.
  std::string path;
  /// Whether to replace an earlier output, as storage/overwriting.hpp allows.
  bool overwrites = false;
  /// Files that the job reads besides its input, such as shipped ones, each with its scheme. They are never
  /// overwritten either.
  std::vector<std::string> other_inputs = {};
};

/// Where the tasks of one chain of jobs run: this machine, or a cluster. A backend is made for the chain's
/// output, and throws OutputExists if that is in the way. Each backend resolves paths on its own file
/// systems.
class Backend {
 public:
  enum class Output {
    /// A folder of the backend's choice, which a later job reads.
    temporary,
    /// The chain's output, which appears whole or not at all.
    final,
  };

  virtual ~Backend() = default;

  /// The user's settings, with those of the site added, and without those that do not apply here.
  [[nodiscard]] virtual const conf::Settings& settings() const = 0;
  /// The machine that the tasks share. None if each task gets a container of its own.
  [[nodiscard]] virtual std::optional<os::Machine> machine() const = 0;
  /// The files that `paths` name. Each path is a comma-separated list of globs.
  virtual std::unique_ptr<JobInput> open_input(const std::vector<std::string>& paths,
                                               const conf::Settings& settings) = 0;
  /// Makes a file of this machine readable for tasks, and returns a glob that matches it.
  virtual std::string share_file(const std::string& local_file) = 0;

  /// Runs the plan's tasks to their end. It adds the job's id and the output's path to `result.outline`,
  /// calls `observer.on_started()`, and fills in the attempts and counters. A job that does not succeed
  /// throws or sets `result.error`, and leaves no output.
  virtual void run(const JobPlan& plan, Output output, JobObserver& observer, JobResult& result) = 0;
  /// Removes a temporary output. A failure becomes a warning in `result`.
  virtual void remove(const std::string& output, JobResult& result) = 0;
  /// Clears the chain's scratch files after its last job, and completes that job's result.
  virtual void close(JobResult& last) = 0;
};

}  // namespace faro::task_runner
