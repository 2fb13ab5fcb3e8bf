#pragma once

#include <optional>
#include <string>

#include "task_runner/chain/job_result.hpp"
#include "task_runner/plan/job_plan.hpp"
#include "task_runner/recording/description.hpp"

// Between a job's settings and its recording, in both directions.

namespace faro::task_runner {

struct RecordingOptions {
  /// faro.record.dir, as the user gave it.
  std::string folder;
  /// Empty unless the job is encrypted.
  std::string key_file;
};

/// Empty if the job is not recorded. A job that has no shuffle to record gets a warning in `result`. Throws
/// BadSettings for an encrypted job with no key file.
std::optional<RecordingOptions> recording_options(const JobPlan& plan, JobResult& result);

/// The description of a job that is starting. It gets only those settings that say how to read the map
/// outputs and how to write the parts, since any other might be a secret.
RecordingDescription describe_job(const JobPlan& plan, const shuffle_protocol::JobId& id);

/// Adds how the job ended, and which attempts counted.
void describe_end(const JobResult& result, bool has_succeeded, RecordingDescription& description);

/// Sets each described setting that the user has not set. It then calls drop_blank_classes().
/// Keys that describe_job() would not write are ignored, so that a recording from
/// someone else cannot name a command.
void apply_description(const RecordingDescription& description, const std::string& source,
                       conf::Settings& settings);

/// Unsets each class of a description that is set to nothing, as by `-D KEY=`.
void drop_blank_classes(conf::Settings& settings);

}  // namespace faro::task_runner
