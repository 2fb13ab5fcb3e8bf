#include <fmt/core.h>

#include <stdexcept>

#include "cli/job_arguments.hpp"
#include "cli/job_command.hpp"
#include "os/error.hpp"

namespace faro::cli {
namespace {

JobDefinition::Paths paths_from(const JobDefinition& job, Invocation& invocation) {
  try {
    return paths_from_words(job, invocation.values("ARGUMENT"), invocation.settings);
  } catch (const std::invalid_argument& error) {
    throw os::BadSettings(
        fmt::format("{0}: {1}\n  Usage: faro run {0} {2}", job.name, error.what(), job.usage));
  }
}

int run(Invocation& invocation) {
  const JobDefinition& job = invocation.job(invocation.value("JOB"));
  JobDefinition::Paths paths = paths_from(job, invocation);
  return run_job_command({.job = job,
                          .reference = {.name = job.name},
                          .settings = invocation.settings,
                          .paths = std::move(paths),
                          .overwrites = invocation.has("--overwrite")},
                         {.counters = invocation.value("--counters"), .report = invocation.value("--report")},
                         *console_observer(invocation.has("--quiet")));
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Run a job.",
      .details =
          "The result is OUTPUT/part-r-NNNNN and OUTPUT/_SUCCESS, which appear together or not at all. "
          "OUTPUT must not exist, unless --overwrite is given. An OUTPUT of - prints the parts on stdout. "
          "Slots, splits, reduces and buffers that are not set are picked from the "
          "machine and the input; -D faro.memory=512m caps the memory of the whole job.",
      .parameters = {{.name = "JOB", .help = "The job's name.", .required = true},
                     {.name = "ARGUMENT",
                      .help = "For most jobs, INPUT... OUTPUT. An input is a file, a folder, a glob, a pipe, "
                              "or - for stdin.",
                      .repeatable = true},
                     overwrite_parameter(),
                     quiet_parameter(),
                     counters_parameter(),
                     report_parameter()},
      .run = run};
}

}  // namespace faro::cli
