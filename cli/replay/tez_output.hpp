#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "index_format/map_output.hpp"

// Tez has MapReduce's index, and segments of its own: each starts with "TIF" and a byte that says whether it
// is compressed, a repeated key may be stored once, and an empty partition may have no bytes at all.

namespace faro::cli {

bool is_tez_output(const RandomAccessSource& data, const index_format::SpillRecord& index);

/// Writes the records of a Tez output as a MapReduce output at `path`, with its index beside it. Partitions
/// that are not in `partitions`, which is sorted, are left empty. CorruptData names `data` and the partition.
void convert_tez_output(const RandomAccessSource& data, const index_format::SpillRecord& index,
                        std::span<const std::uint32_t> partitions, const index_format::SegmentFormat& format,
                        const std::string& path);

}  // namespace faro::cli
