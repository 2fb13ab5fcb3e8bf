#include "tools/cli/job_command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "os/file.hpp"
#include "task_runner/driver/counter_text.hpp"
#include "task_runner/driver/report.hpp"
#include "task_runner/streaming/streaming_job.hpp"
#include "yarn/job/cluster_job.hpp"

namespace faro::cli {
namespace {

using task_runner::JobResult;

/// Finds out before the job, and not after it, that `path` cannot be written. It may lie in the job's output,
/// or beside it in a folder that the job creates.
void require_writable(std::string_view option, const std::string& path, const std::string& output) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  std::error_code ignored;
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  const bool is_created =
      (fs::absolute(output) / "").lexically_normal().string().starts_with((folder / "").string());
  int reason = 0;
  if (fs::is_directory(path, ignored)) {
    reason = EISDIR;
  } else if (::access(path.c_str(), W_OK) != 0 && ::access((folder / "").c_str(), W_OK) != 0) {
    reason = errno == ENOENT && is_created ? 0 : errno;
  }
  if (reason != 0)
    throw os::BadSettings(fmt::format("{}: {}", option, os::IoError("write", path, reason).what()));
}

std::vector<JobResult> run_jobs(const task_runner::JobRequest& request, task_runner::JobObserver& observer) {
  if (request.settings.choice("mapreduce.framework.name") == "yarn") return yarn::run_job(request, observer);
  return task_runner::run_job(request, observer);
}

}  // namespace

Parameter counters_parameter() {
  return {.name = "--counters",
          .value_name = "FILE",
          .help = "Writes the counters as JSON, under Hadoop's names."};
}

Parameter report_parameter() {
  return {.name = "--report",
          .value_name = "FILE",
          .help = "Writes a page of HTML on how the job went, even if it failed."};
}

JobDefinition find_job(const Invocation& invocation, const std::string& name, const conf::Settings& settings,
                       std::size_t step) {
  if (name == task_runner::streaming_job_name) return task_runner::streaming_job(settings);
  const JobDefinition* job = &invocation.job(name);
  for (; step > 0; --step) {
    job = job->then.get();
    if (job == nullptr)
      throw os::BadSettings(
          fmt::format("the job {} has fewer steps here than in its driver", os::printable(name)));
  }
  return *job;
}

void report_counters(const Invocation& invocation, const task_runner::Counters& counters) {
  fmt::print(stderr, "{}\n", task_runner::counters_as_text(counters));
  if (invocation.has("--counters"))
    os::replace_file(invocation.value("--counters"), task_runner::counters_as_json(counters));
}

int run_job_command(const task_runner::JobRequest& request, const ResultFiles& files,
                    task_runner::JobObserver& observer) {
  require_writable("--counters", files.counters, request.paths.output);
  require_writable("--report", files.report, request.paths.output);
  const std::vector<JobResult> results = run_jobs(request, observer);
  if (!files.counters.empty())
    os::replace_file(files.counters, task_runner::counters_as_json(results.front().counters));
  if (!files.report.empty()) os::replace_file(files.report, task_runner::report_html(results));
  const JobResult::Outcome outcome = results.back().outcome;
  if (outcome == JobResult::Outcome::succeeded) return 0;
  return outcome == JobResult::Outcome::refused ? 2 : 1;
}

}  // namespace faro::cli
