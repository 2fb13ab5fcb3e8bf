#pragma once

#include <string>
#include <string_view>

#include "os/log.hpp"
#include "task_runner/chain/chain.hpp"

namespace faro::cli {

/// Prints a line on stderr as Hadoop's log4j settings do. `logger` is as in "mapreduce.Job".
void log_line(os::LogLevel level, std::string_view logger, std::string_view message);

/// Drops those lines, and faro's own, below `level` from now on. The default is info.
void set_hadoop_log_level(os::LogLevel level);

/// Reports a job's progress with Hadoop's log lines, which clients such as mrjob parse.
class HadoopLog final : public task_runner::JobObserver {
 public:
  [[nodiscard]] task_runner::JobResult::Outcome outcome() const { return outcome_; }

  void on_started(const task_runner::JobOutline& outline) override;
  void on_progress(task_runner::JobProgress progress) override;
  void on_attempt_failed(const task_runner::AttemptRecord& attempt) override;
  void on_finished(const task_runner::JobResult& result) override;

 private:
  std::string last_progress_;
  task_runner::JobResult::Outcome outcome_ = task_runner::JobResult::Outcome::failed;
};

}  // namespace faro::cli
