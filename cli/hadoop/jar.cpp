#include "cli/hadoop/jar.hpp"

#include <fmt/core.h>

#include "cli/cache_files.hpp"
#include "cli/hadoop/environment.hpp"
#include "cli/hadoop/hadoop_log.hpp"
#include "cli/hadoop/typed_bytes.hpp"
#include "cli/help.hpp"
#include "cli/job_command.hpp"
#include "cli/streaming_request.hpp"
#include "cli/streaming_words.hpp"
#include "conf/secrets.hpp"
#include "os/error.hpp"
#include "storage/committer.hpp"
#include "storage/file_systems.hpp"

namespace faro::cli {
namespace {

using task_runner::JobResult;

/// The exit codes of Hadoop's StreamJob.
enum ExitCode {
  done,
  failed,
  file_not_found,
  invalid_configuration,
  output_exists,
  launch_error,
  interrupted
};

/// Whether listing the input is what fails. Settings that are wrong are not the input's fault.
bool lacks_input(const task_runner::JobRequest& request) {
  bool is_listing = false;
  try {
    const storage::FileSystems file_systems(storage::storage_options(request.settings));
    const storage::ListingOptions options = storage::listing_options(request.settings);
    is_listing = true;
    static_cast<void>(file_systems.list_inputs(request.paths.inputs, options));
    return false;
  } catch (const os::BadSettings&) {
    return is_listing;
  }
}

ExitCode report(ExitCode code, std::string_view message) {
  log_line(os::LogLevel::error, "streaming.StreamJob", conf::without_secrets(message));
  return code;
}

ExitCode report_settings(const os::BadSettings& error) {
  return report(invalid_configuration,
                fmt::format("Error launching job , Invalid job conf : {}", error.what()));
}

ExitCode run(const Invocation& invocation) {
  task_runner::JobRequest request;
  try {
    request = streaming_request(invocation);
    pick_file_system_of_job(request.settings);
    qualify_cache_files(invocation, request.settings);
  } catch (const os::BadSettings& error) {
    return report_settings(error);
  }
  HadoopLog log;
  try {
    require_shipped_files(request.settings);
  } catch (const os::BadSettings& error) {
    return report(file_not_found, fmt::format("Error launching job , bad input path : {}", error.what()));
  }
  try {
    run_job_command(request, {invocation.value("--counters"), invocation.value("--report")}, log);
  } catch (const storage::OutputExists& error) {
    return report(output_exists,
                  fmt::format("Error launching job , Output path already exists : {}", error.what()));
  } catch (const os::BadSettings& error) {
    if (lacks_input(request))
      return report(launch_error, fmt::format("Error Launching job : {}", error.what()));
    return report_settings(error);
  } catch (const os::IoError& error) {
    // The reader of `-output -` has left, which needs no message.
    if (error.code() == std::errc::broken_pipe && log.outcome() == JobResult::Outcome::succeeded) throw;
    return report(launch_error, fmt::format("Error Launching job : {}", error.what()));
  }
  if (log.outcome() == JobResult::Outcome::interrupted) return report(interrupted, "Job was interrupted");
  if (log.outcome() != JobResult::Outcome::succeeded) return report(failed, "Job not successful!");
  log_line(os::LogLevel::info, "streaming.StreamJob",
           "Output directory: " + os::printable(conf::without_secrets(request.paths.output)));
  return done;
}

}  // namespace

int run_hadoop_streaming(std::span<const std::string> words, Invocation& invocation) {
  ExitCode code = failed;
  try {
    if (is_typed_bytes_command(words)) return run_typed_bytes_command(words, invocation.settings);
    if (!words.empty() && words.front() == "streamjob") words = words.subspan(1);
    parse_streaming_words(words, invocation);
    if (invocation.has("--quiet")) set_hadoop_log_level(os::LogLevel::warning);
    if (wants_streaming_help(invocation)) {
      fmt::print("{}", help_text(streaming_definition(), "faro-hadoop jar hadoop-streaming.jar"));
      return done;
    }
    code = run(invocation);
  } catch (const os::BadSettings& error) {
    report(failed, error.what());
  }
  if (code != done) fmt::print(stderr, "Streaming Command Failed!\n");
  return code;
}

}  // namespace faro::cli
