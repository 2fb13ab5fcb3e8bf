#include "cli/hadoop/hadoop_log.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <ctime>

#include "conf/secrets.hpp"
#include "os/error.hpp"
#include "os/machine.hpp"
#include "task_runner/chain/idle_cores.hpp"
#include "task_runner/chain/job_warnings.hpp"
#include "task_runner/report/counter_text.hpp"

namespace faro::cli {
namespace {

using os::LogLevel;
using task_runner::JobResult;

constexpr std::string_view job_logger = "mapreduce.Job";

LogLevel lowest_level = LogLevel::info;

void log_job(std::string_view message) { log_line(LogLevel::info, job_logger, message); }

}  // namespace

void log_line(LogLevel level, std::string_view logger, std::string_view message) {
  if (level < lowest_level) return;
  constexpr std::array names{"DEBUG", "INFO", "WARN", "ERROR"};
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds{1} % 1000;
  std::tm local{};
  std::array<char, 32> time{};
  const auto size = std::strftime(time.data(), time.size(), "%F %T", ::localtime_r(&seconds, &local));
  const auto line = fmt::format("{},{:03} {} {}: {}\n", std::string_view{time.data(), size}, milliseconds,
                                names.at(static_cast<std::size_t>(level)), logger, message);
  // A failed write is ignored: a job goes on when nobody reads its log.
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

void set_hadoop_log_level(LogLevel level) {
  lowest_level = level;
  os::set_log_level(level);
}

void HadoopLog::on_started(const task_runner::JobOutline& outline) {
  log_line(LogLevel::info, "mapreduce.JobSubmitter", fmt::format("number of splits:{}", outline.maps));
  log_line(LogLevel::info, "impl.YarnClientImpl", "Submitted application " + outline.id.application());
  log_job("Running job: " + outline.id.to_string());
  on_progress({});
}

void HadoopLog::on_progress(task_runner::JobProgress progress) {
  auto line = fmt::format(" map {}% reduce {}%", static_cast<int>(progress.map * 100),
                          static_cast<int>(progress.reduce * 100));
  if (line != last_progress_) log_job(line);
  last_progress_ = std::move(line);
}

void HadoopLog::on_attempt_failed(const task_runner::AttemptRecord& attempt) {
  log_job(fmt::format("Task Id : {}, Status : FAILED\nError: {}", attempt.id.to_string(),
                      conf::without_secrets(attempt.error)));
}

void HadoopLog::on_finished(const JobResult& result) {
  outcome_ = result.outcome;
  const auto id = result.outline.id.to_string();
  for (const auto& warning : task_runner::all_warnings(result))
    log_line(LogLevel::warning, job_logger, conf::without_secrets(warning));
  if (outcome_ == JobResult::Outcome::succeeded) {
    on_progress({.map = 1, .reduce = result.outline.reduces > 0 ? 1.0 : 0.0});
    log_job(fmt::format("Job {} completed successfully", id));
  } else {
    const auto* const state = outcome_ == JobResult::Outcome::interrupted ? "KILLED" : "FAILED";
    // Hadoop logs the cause as information. A quiet log must still show it.
    log_line(lowest_level > LogLevel::info ? LogLevel::error : LogLevel::info, job_logger,
             fmt::format("Job {} failed with state {} due to: {}", id, state,
                         conf::without_secrets(result.error)));
  }
  log_job(task_runner::counters_as_text(result.counters));
  if (!result.log_folder.empty()) log_job("Task logs: " + os::printable(result.log_folder));
  if (const auto advice = task_runner::idle_cores_advice(result, os::this_machine().cores); !advice.empty())
    log_job(advice);
}

}  // namespace faro::cli
