#include "cli/replay/partition_spread.hpp"

#include <fmt/core.h>

#include <cmath>

namespace faro::cli {

using index_format::IndexRecord;
using index_format::SpillRecord;

PartitionSpread::PartitionSpread(const SpillRecord& partitions) {
  for (std::size_t partition = 0; partition < partitions.size(); ++partition) {
    raw_bytes += partitions[partition].raw_length;
    stored_bytes += partitions[partition].part_length;
    if (partitions[partition].raw_length > partitions[largest].raw_length) largest = partition;
  }
  if (!partitions.empty()) skew = share(partitions[largest]) * static_cast<double>(partitions.size());
}

double PartitionSpread::share(const IndexRecord& partition) const {
  return raw_bytes == 0 ? 0 : static_cast<double>(partition.raw_length) / static_cast<double>(raw_bytes);
}

std::string spread_table(const SpillRecord& partitions, Offsets offsets) {
  constexpr double bar_width = 24;
  const auto row = [&](const auto& partition, const auto& offset, const auto& raw, const auto& stored) {
    return fmt::format("{:>9}{} {:>13} {:>13}", partition,
                       offsets == Offsets::shown ? fmt::format(" {:>13}", offset) : "", raw, stored);
  };
  const PartitionSpread spread(partitions);
  std::string table = row("partition", "offset", "raw bytes", "stored bytes") + "   share\n";
  for (std::size_t partition = 0; partition < partitions.size(); ++partition) {
    const IndexRecord& place = partitions[partition];
    const double of_largest =
        spread.skew == 0 ? 0 : spread.share(place) / spread.share(partitions[spread.largest]);
    const auto bar = static_cast<std::size_t>(std::lround(of_largest * bar_width));
    table += row(partition, place.start_offset, place.raw_length, place.part_length);
    table +=
        fmt::format(" {:6.1f}%{}{}\n", 100 * spread.share(place), bar == 0 ? "" : " ", std::string(bar, '#'));
  }
  table += row("total", "", spread.raw_bytes, spread.stored_bytes) + "\n";
  if (partitions.empty()) return table;
  return table + fmt::format("skew: the largest, partition {}, is {:.2f} times the mean\n", spread.largest,
                             spread.skew);
}

std::string spread_json_fields(const SpillRecord& partitions, Offsets offsets) {
  const PartitionSpread spread(partitions);
  std::string rows;
  for (std::size_t partition = 0; partition < partitions.size(); ++partition) {
    const IndexRecord& place = partitions[partition];
    const std::string offset =
        offsets == Offsets::shown ? fmt::format(R"("start_offset":{},)", place.start_offset) : "";
    rows += fmt::format(R"({}{{"partition":{},{}"raw_length":{},"part_length":{}}})",
                        partition == 0 ? "" : ",", partition, offset, place.raw_length, place.part_length);
  }
  return fmt::format(R"("partitions":[{}],"raw_length":{},"part_length":{},"skew":{:.4f})", rows,
                     spread.raw_bytes, spread.stored_bytes, spread.skew);
}

}  // namespace faro::cli
