#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index_format/ifile_reader.hpp"
#include "index_format/spill_record.hpp"

/// Reads and checks a whole map output, file.out with its index, for the commands that inspect and verify
/// one.
namespace faro::index_format {

inline constexpr std::string_view index_suffix = ".index";

/// Throws CorruptData unless the segments lie back to back, and fill `data`.
void check_layout(const RandomAccessSource& data, const SpillRecord& index);

/// What is known about the bytes of a map output. The more is known, the more can be checked.
struct Expectation {
  SegmentFormat format;
  /// True if a null `format.codec` really means uncompressed. If false, and the index's lengths show
  /// compression, only the checksums are checked.
  bool knows_codec = true;
  RecordTypes types;
  /// Null if the order of the keys is not checked.
  std::shared_ptr<const KeyOrder> order = {};
};

/// A reader whose messages name the partition.
IFileReader open_partition(const std::shared_ptr<const RandomAccessSource>& data, std::size_t partition,
                           const IndexRecord& place, const Expectation& expected);

/// Reads a whole segment, and returns how many records it has. CorruptData names the partition.
std::uint64_t check_segment(const std::shared_ptr<const RandomAccessSource>& data, std::size_t partition,
                            const IndexRecord& place, const Expectation& expected);

struct Verdict {
  /// One message for each damaged partition or file, which names it.
  std::vector<std::string> faults;
  std::uint64_t partitions = 0;
  std::uint64_t bytes = 0;
  /// Empty if only the checksums were checked.
  std::optional<std::uint64_t> records;
};

/// Checks the data file at `path` and its index. It goes on after a fault, to find them all.
Verdict verify_map_output(const std::string& path, const std::string& index_path,
                          const Expectation& expected);

}  // namespace faro::index_format
