#pragma once

#include <cstdint>
#include <string>

#include "index_format/spill_record.hpp"

namespace faro::cli {

/// How the raw bytes are spread over the partitions, of one map or of all.
struct PartitionSpread {
  explicit PartitionSpread(const index_format::SpillRecord& partitions);

  [[nodiscard]] double share(const index_format::IndexRecord& partition) const;

  std::uint64_t raw_bytes = 0;
  std::uint64_t stored_bytes = 0;
  std::size_t largest = 0;
  /// The largest partition over the mean.
  double skew = 0;
};

/// Offsets mean something only in the index of one map.
enum class Offsets { shown, hidden };

/// A row for each partition, the totals and the skew.
std::string spread_table(const index_format::SpillRecord& partitions, Offsets offsets);

/// The same as the fields of a JSON object, without its braces.
std::string spread_json_fields(const index_format::SpillRecord& partitions, Offsets offsets);

}  // namespace faro::cli
