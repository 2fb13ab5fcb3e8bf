#pragma once

#include <vector>

#include "task_runner/chain/backend.hpp"

namespace faro::task_runner {

/// A job as a command line asks for it.
struct JobRequest {
  JobDefinition job;
  JobReference reference;
  /// The user's, and those that job.parse_arguments set. job.configure has not run yet.
  conf::Settings settings;
  JobDefinition::Paths paths;
  /// From --overwrite.
  bool overwrites = false;
  /// The files that a Streaming job's commands name, which --overwrite must not replace.
  std::vector<std::string> named_inputs = {};
};

/// Plans and runs a job, and then each job that is chained to it. Returns a result for each that was tried;
/// all but the last succeeded.
///
/// Before the first task starts, wrong settings and a missing input throw BadSettings, and a file that cannot
/// be read or created throws IoError. All else that goes wrong is in the result.
std::vector<JobResult> run_chain(const JobRequest& request, Backend& backend, JobObserver& observer);

}  // namespace faro::task_runner
