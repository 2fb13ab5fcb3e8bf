#pragma once

#include <memory>
#include <string>

#include "cli/command.hpp"
#include "task_runner/chain/chain.hpp"

namespace faro::cli {

/// --counters FILE
Parameter counters_parameter();
/// --report FILE
Parameter report_parameter();
/// --overwrite
Parameter overwrite_parameter();
/// --quiet
Parameter quiet_parameter();

/// Builds a job again in a worker: one of the program's, or the Streaming job that `settings` describe.
JobDefinition find_job(const Invocation& invocation, const task_runner::TaskPlan& plan);

/// Prints the counters of a task that ran by itself to stderr, and writes them to --counters if that was
/// given.
void report_counters(const Invocation& invocation, const task_runner::Counters& counters);

/// Reports a job's progress on stderr: a progress bar on a terminal, and plain lines otherwise. At the end it
/// prints the counters, and the error if there is one. If `is_quiet`, it prints only warnings and errors.
std::unique_ptr<task_runner::JobObserver> console_observer(bool is_quiet = false);

/// Where --counters and --report go. Empty for nowhere.
struct ResultFiles {
  std::string counters;
  std::string report;
};

/// Runs a job where mapreduce.framework.name says, writes `files` even if it fails, and returns the exit
/// status. For a chain, the counters are the first job's. Inputs may be pipes, and an output of `-` is
/// stdout. All else is printed by the observer. Throws as task_runner::run_chain() does.
int run_job_command(const task_runner::JobRequest& request, const ResultFiles& files,
                    task_runner::JobObserver& observer);

}  // namespace faro::cli
