#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faro/job_definition.hpp"
#include "shuffle_protocol/ids.hpp"
#include "task_runner/engine/map/collector.hpp"

namespace faro::task_runner {

/// The folders of a job on one machine. A worker creates an attempt's folders, and the driver can remove them
/// even if that worker has died.
struct JobFolders {
  using AttemptId = shuffle_protocol::TaskAttemptId;

  /// The user name under which the embedded server looks for map outputs.
  static constexpr std::string_view user = "faro";

  /// Laid out as a NodeManager's local dirs.
  std::vector<std::string> scratch;
  /// On the file system of the output.
  std::string staging;
  std::string logs;

  /// The attempt's folder in each scratch folder. The order rotates from attempt to attempt, and the map
  /// output goes to the disk of the first.
  [[nodiscard]] std::vector<std::string> scratch_of(const AttemptId& attempt) const;
  [[nodiscard]] std::string map_output_of(const AttemptId& map) const;
  /// The folder for the files that the attempt adds to the job's output if it commits.
  [[nodiscard]] std::string output_of(const AttemptId& attempt) const;
  [[nodiscard]] std::string logs_of(const AttemptId& attempt) const;

  /// Removes all that an attempt wrote, except its logs.
  void discard(const AttemptId& attempt) const;
};

/// Creates an attempt's scratch or output folder, by renaming the spare one beside it if there is one. For a
/// short task, creating and removing folders would be much of the work.
void make_attempt_folder(const std::string& folder);

/// Removes such a folder, or keeps it as the spare one if it is empty. That of a job with commands is never
/// kept, since a command may have changed its mode or left a process in it.
void remove_attempt_folder(const std::string& folder, const JobRules& rules);

/// Hadoop's names for a map's two files in `folder`.
MapOutputFiles map_output_files(const std::string& folder);

}  // namespace faro::task_runner
