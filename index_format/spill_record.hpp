#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faro::index_format {

/// Where one partition's segment lies in file.out. With encryption, both lengths count its 24-byte header.
struct IndexRecord {
  std::uint64_t start_offset = 0;
  /// The records and the end marker, before compression.
  std::uint64_t raw_length = 0;
  /// As stored, with the checksum.
  std::uint64_t part_length = 0;

  bool operator==(const IndexRecord&) const = default;
};

/// The content of file.out.index: one entry for each partition.
using SpillRecord = std::vector<IndexRecord>;

inline constexpr std::size_t max_partitions = std::size_t{1} << 20;
inline constexpr std::size_t max_index_size = max_partitions * 24 + 8;

std::string encode_index(const SpillRecord& index);

/// The whole entries at the front of `bytes`, with nothing checked.
SpillRecord index_entries(std::string_view bytes);

/// Checks the size, the checksum and that no number is negative. CorruptData names `name`.
SpillRecord decode_index(std::string_view bytes, std::string_view name);

/// Refuses a file over max_index_size without reading it.
SpillRecord read_index(const std::string& path);

}  // namespace faro::index_format
