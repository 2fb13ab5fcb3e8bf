#include "cli/job_command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/shell/descriptors.hpp"
#include "cli/shell/shell_job.hpp"
#include "conf/table/yarn.hpp"
#include "os/file.hpp"
#include "storage/file_systems.hpp"
#include "task_runner/report/counter_text.hpp"
#include "task_runner/report/report.hpp"
#include "task_runner/streaming/streaming_options.hpp"

namespace faro::cli {
namespace {

namespace fs = std::filesystem;
using task_runner::JobResult;

/// Checks that `path` can be written, so that a mistake is reported before the job runs. The path may be in
/// the job's output, or beside it in a folder that the job creates.
void require_writable(std::string_view option, const std::string& path, const std::string& output) {
  if (path.empty() || path == "-") return;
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

/// Refuses a result file that would replace something else on the command line.
void require_distinct(std::string_view option, const std::string& path,
                      const std::vector<std::string>& others) {
  if (path.empty() || path == "-") return;
  const auto plain = [](const std::string& name) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(name, ignored), ignored) / "";
  };
  const fs::path file = plain(path);
  for (const std::string& other : others) {
    if (file.empty() || plain(other) != file) continue;
    throw os::BadSettings(fmt::format("{} {}: the job uses that path for something else. Name another file.",
                                      option, os::printable(path)));
  }
}

bool runs_on_yarn(const task_runner::JobRequest& request) {
  return request.settings.get(conf::yarn.framework) == "yarn";
}

/// The job's paths as this machine's disks have them, since result files are always local.
JobDefinition::Paths paths_on_disk(const task_runner::JobRequest& request) {
  if (runs_on_yarn(request)) return request.paths;
  const storage::FileSystems file_systems(storage::storage_options(request.settings));
  const auto on_disk = [&](const std::string& path) {
    try {
      return file_systems.disk_path(path);
    } catch (const storage::BadPath&) {
      return path;  // The job refuses this path later.
    }
  };
  JobDefinition::Paths paths{.inputs = {}, .output = on_disk(request.paths.output)};
  for (const std::string& input : request.paths.inputs) paths.inputs.push_back(on_disk(input));
  return paths;
}

void require_result_files(const ResultFiles& files, const JobDefinition::Paths& paths) {
  std::vector<std::string> taken = paths.inputs;
  taken.push_back(paths.output);
  for (const auto& [option, path] : {std::pair("--counters", files.counters), {"--report", files.report}}) {
    require_distinct(option, path, taken);
    require_writable(option, path, paths.output);
    taken.push_back(path);
  }
}

/// Refuses a result file that would be mixed with the parts on stdout.
void require_stdout_free(const ResultFiles& files) {
  for (const auto& [option, path] : {std::pair("--counters", files.counters), {"--report", files.report}}) {
    std::error_code missing;
    if (!names_stdout(path) &&
        !(fs::is_regular_file(path, missing) && fs::equivalent(path, "/dev/stdout", missing)))
      continue;
    throw os::BadSettings(fmt::format("{} {}: the job's output goes to stdout. Name another file.", option,
                                      os::printable(path)));
  }
}

/// The usual advice for an output that exists, to remove it or to overwrite it, is wrong for these.
void require_no_stream(const std::string& output, const std::string& on_disk) {
  std::error_code missing;
  if (!descriptor_named(output) && !fs::is_other(on_disk, missing)) return;
  throw os::BadSettings(fmt::format(
      "the output {} is a pipe or a device. To write to it, give - as the output, and redirect stdout.",
      os::printable(output)));
}

void write_result_file(const std::string& path, const std::string& text) {
  if (path == "-") {
    fmt::print("{}", text);
  } else {
    os::replace_file(path, text);
  }
}

}  // namespace

Parameter counters_parameter() {
  return {.name = "--counters",
          .value_name = "FILE",
          .help = "Writes the counters as JSON, under Hadoop's names. - is stdout."};
}

Parameter report_parameter() {
  return {.name = "--report",
          .value_name = "FILE",
          .help = "Writes a page of HTML on how the job went, even if it failed."};
}

Parameter overwrite_parameter() {
  return {.name = "--overwrite", .help = "Replaces an earlier job's output, once the new output is whole."};
}

Parameter quiet_parameter() { return {.name = "--quiet", .help = "Prints only warnings and errors."}; }

JobDefinition find_job(const Invocation& invocation, const task_runner::TaskPlan& plan) {
  const task_runner::JobReference& reference = plan.job;
  if (reference.is_streaming) {
    return task_runner::streaming_job(
        task_runner::streaming_options(visible_settings(plan), reference.named_files, plan.container_folder));
  }
  const JobDefinition* job = &invocation.job(reference.name);
  for (std::size_t step = 0; step < reference.step; ++step) {
    job = job->then.get();
    if (job == nullptr)
      throw os::BadSettings(
          fmt::format("the job {} has fewer steps here than in its driver", os::printable(reference.name)));
  }
  return *job;
}

void report_counters(const Invocation& invocation, const task_runner::Counters& counters) {
  fmt::print(stderr, "{}\n", task_runner::counters_as_text(counters));
  if (invocation.has("--counters"))
    write_result_file(invocation.value("--counters"), task_runner::counters_as_json(counters));
}

int run_job_command(const task_runner::JobRequest& request, const ResultFiles& files,
                    task_runner::JobObserver& observer) {
  const JobDefinition::Paths on_disk = paths_on_disk(request);
  if (names_stdout(request.paths.output)) {
    require_stdout_free(files);
  } else {
    require_no_stream(request.paths.output, runs_on_yarn(request) ? "" : on_disk.output);
  }
  require_result_files(files, on_disk);
  ShellJob job(request, runs_on_yarn(request));
  const std::vector<JobResult> results = job.run(observer);
  if (!files.counters.empty())
    write_result_file(files.counters, task_runner::counters_as_json(results.front().counters));
  if (!files.report.empty()) write_result_file(files.report, task_runner::report_html(results));
  const JobResult::Outcome outcome = results.back().outcome;
  if (outcome != JobResult::Outcome::succeeded) return outcome == JobResult::Outcome::refused ? 2 : 1;
  job.print_output();
  return 0;
}

}  // namespace faro::cli
