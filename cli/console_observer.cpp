#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "cli/job_command.hpp"
#include "conf/secrets.hpp"
#include "os/error.hpp"
#include "os/machine.hpp"
#include "task_runner/chain/idle_cores.hpp"
#include "task_runner/chain/job_warnings.hpp"
#include "task_runner/report/counter_text.hpp"
#include "task_runner/report/quantity_text.hpp"

namespace faro::cli {
namespace {

using namespace task_runner;

bool can_redraw() {
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

/// A failed write is ignored: a job goes on even if nobody reads stderr.
void print(const std::string& text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

long percent(double share) { return std::lround(share * 100); }

std::string bar(std::string_view label, double share) {
  constexpr std::size_t width = 20;
  return fmt::format("{} [{:{}}] {:3}%", label, std::string(percent(share) * width / 100, '#'), width,
                     percent(share));
}

class ConsoleObserver final : public JobObserver {
 public:
  explicit ConsoleObserver(bool is_quiet) : is_quiet_(is_quiet) {}

  void on_started(const JobOutline& job) override {
    if (is_quiet_) return;
    has_reduces_ = job.reduces > 0;
    last_line_ = Clock::now();
    line(fmt::format("{} ({}): {}, {}, {}", os::printable(job.name), job.id.to_string(),
                     count_text(job.maps, "map"), count_text(job.reduces, "reduce"),
                     job.slots == 0 ? "on YARN" : count_text(job.slots, "slot")));
  }

  void on_progress(JobProgress progress) override {
    if (is_quiet_) return;
    if (is_terminal_) {
      print("\r" + bar("map", progress.map) + (has_reduces_ ? "  " + bar("reduce", progress.reduce) : ""));
      has_bar_ = true;
      return;
    }
    unprinted_ = fmt::format("map {}% reduce {}%", percent(progress.map), percent(progress.reduce));
    if (Clock::now() - last_line_ >= std::chrono::seconds(1)) print_progress();
  }

  void on_attempt_failed(const AttemptRecord& attempt) override {
    const std::string error = conf::without_secrets(attempt.error);
    line(fmt::format("{}, attempt {} failed: {}", task_name(attempt.id), attempt.id.attempt + 1,
                     error.substr(0, error.find('\n'))));
  }

  void on_finished(const JobResult& result) override {
    if (!unprinted_.empty()) print_progress();
    const bool succeeded = result.outcome == JobResult::Outcome::succeeded;
    if (succeeded && !is_quiet_) line(counters_as_text(result.counters));
    for (const std::string& warning : all_warnings(result))
      line("faro: warning: " + conf::without_secrets(warning));
    if (succeeded && is_quiet_) return;
    if (!result.log_folder.empty()) line("Logs: " + os::printable(result.log_folder));
    if (succeeded) {
      line(fmt::format("Done in {}: {}", duration_text(result.end - result.start),
                       os::printable(conf::without_secrets(result.outline.output))));
      if (const auto advice = idle_cores_advice(result, os::this_machine().cores); !advice.empty())
        line(advice);
    } else {
      line("faro: " + conf::without_secrets(result.error));
    }
  }

 private:
  void print_progress() {
    line(std::exchange(unprinted_, {}));
    last_line_ = Clock::now();
  }

  void line(const std::string& text) { print((std::exchange(has_bar_, false) ? "\n" : "") + text + "\n"); }

  bool is_quiet_;
  bool is_terminal_ = can_redraw();
  bool has_bar_ = false;
  bool has_reduces_ = false;
  std::string unprinted_;
  Clock::time_point last_line_;
};

}  // namespace

std::unique_ptr<JobObserver> console_observer(bool is_quiet) {
  return std::make_unique<ConsoleObserver>(is_quiet);
}

}  // namespace faro::cli
