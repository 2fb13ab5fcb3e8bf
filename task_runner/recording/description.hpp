#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

// The format of a recording, which docs/formats.md describes. Recording.java writes it too.
//
//     DIR/JOB_ID/recording.json                       the description
//     DIR/JOB_ID/map-00003/ATTEMPT_ID/file.out        and file.out.index
//     DIR/JOB_ID/map-00003/counted                    an attempt's id, written once its files are whole
//
// Each map writes only below its own folder, so tasks on many nodes need no lock.

namespace faro::task_runner {

inline constexpr std::string_view description_file = "recording.json";
inline constexpr std::string_view counted_file = "counted";

/// As in "map-00003".
std::string recorded_map_folder(std::uint32_t map);

/// What a recording says about itself.
struct RecordingDescription {
  /// A built-in or C++ job.
  struct Program {
    std::string job;
    /// How many jobs come before this one in its chain.
    std::size_t step = 0;
    /// The keys are sorted by the job's own code, which no setting can name.
    bool has_own_order = false;
  };

  /// The job's id.
  std::string job = {};
  std::uint32_t maps = 0;
  std::uint32_t reduces = 0;
  /// The parts are named part-NNNNN, as in Streaming and Hadoop's old API.
  bool has_plain_part_names = false;
  std::optional<Program> program = {};
  /// How the map outputs are read and reduced: see recording_options.hpp.
  std::map<std::string, std::string> settings = {};

  // A driver that sees its job end adds the rest.

  /// "succeeded" or "failed".
  std::string outcome = {};
  /// The attempt that counted, by map. For a map that is not here, its `counted` file decides.
  std::map<std::uint32_t, std::string> attempts = {};
  /// The maps whose failure the job tolerated.
  std::set<std::uint32_t> left_out = {};
};

std::string encode_description(const RecordingDescription& description);

/// Throws CorruptData, which names the file, if it is damaged or of another version.
RecordingDescription read_description(const std::string& path);

}  // namespace faro::task_runner
