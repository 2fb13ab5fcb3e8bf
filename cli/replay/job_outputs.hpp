#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/replay/found_files.hpp"
#include "task_runner/recording/description.hpp"

namespace faro::cli {

/// The files of the attempt that counts for one map.
struct CountedOutput {
  std::uint32_t map = 0;
  std::string data;
  std::string index;
};

/// The map outputs of one job, one for each map.
struct JobOutputs {
  /// As the user named it.
  std::string folder;
  /// The job's id. Empty if the files' names do not give one.
  std::string job = {};
  /// Empty for a bare copy.
  std::optional<task_runner::RecordingDescription> description = {};
  std::string description_path = {};
  /// In the order of the maps.
  std::vector<CountedOutput> maps = {};
  /// Names the maps that have no whole output, and why. Empty if there are none.
  std::string missing = {};
};

/// Picks the attempt that counts for each map of a recording, whose files are `found`. Throws CorruptData if
/// they contradict the description at `description_path`, and BadSettings if some are another job's.
JobOutputs recorded_outputs(const std::string& description_path, const FoundFiles& found);

/// The outputs of the one job below `folder`, which is a recording or a bare copy. In a bare copy, the last
/// attempt of each map that has both files counts, and `maps` is the total to expect, if it is known.
///
/// Throws if the folder holds no job or several, or if a map is missing. Prints to stderr what it had to
/// assume.
JobOutputs job_outputs_in(const std::string& folder, std::optional<std::uint64_t> maps);

}  // namespace faro::cli
