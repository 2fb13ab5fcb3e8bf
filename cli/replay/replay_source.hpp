#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/replay/job_outputs.hpp"
#include "index_format/spill_record.hpp"

namespace faro::cli {

/// A folder of map outputs, opened for replay.
struct ReplaySource {
  JobOutputs outputs;
  std::string spill_key;
  /// For each partition, its lengths summed over the maps. The offsets mean nothing.
  index_format::SpillRecord partitions;
};

/// Finds the job's outputs, and checks their indexes. It then makes `invocation.settings` fit for a reduce on
/// this machine: it adds the description's, sets the number of reduces, and drops those of a job.xml that
/// belong to the maps or to the cluster.
ReplaySource open_replay_source(Invocation& invocation, const std::string& folder);

/// Adds the settings of the recording that holds the file at `path`, if one does.
void apply_enclosing_description(const std::string& path, conf::Settings& settings);

}  // namespace faro::cli
