#pragma once

#include <optional>
#include <string>

#include "shuffle_protocol/ids.hpp"
#include "task_runner/engine/status/task_status.hpp"
#include "task_runner/recording/recording_options.hpp"

// Writes the recording of a job on one machine. Every path here is on this machine's disks.

namespace faro::task_runner {

/// The driver's part in recording one chain of jobs.
class LocalRecorder {
 public:
  /// `output` is the chain's output, which must stay apart from the recording.
  explicit LocalRecorder(std::string output) : output_(std::move(output)) {}

  /// Checks the folder and the key file before a job runs. Throws BadSettings if the paths overlap, if the
  /// folder held anything before this chain, or if the key file is not private or holds something else.
  /// A key file that is missing or empty gets a new key of `key_size` bytes.
  void prepare(const RecordingOptions& options, std::size_t key_size);
  /// The key in the key file, which the job must use as its spill key. Empty if the job is not encrypted.
  [[nodiscard]] const std::string& key() const { return key_; }
  /// Creates the job's folder with its description, and returns that folder.
  std::string begin(RecordingDescription description);
  /// Completes the description, if a job has begun, and removes the attempts that did not count. Its workers
  /// must have ended. A failure becomes a warning, since the recording can be read without this step.
  void end(JobResult& result, bool has_succeeded);

 private:
  std::string output_;
  std::string folder_;
  std::string key_;
  std::optional<RecordingDescription> running_;
};

/// A worker's part: it puts the map output in `from` into the job's folder.
void record_map_output(const std::string& job_folder, const shuffle_protocol::TaskAttemptId& map,
                       const std::string& from, TaskStatus& status);

}  // namespace faro::task_runner
