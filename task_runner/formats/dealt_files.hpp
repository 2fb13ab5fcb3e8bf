#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace faro::task_runner {

/// A file that can only be read from its start, and whose records are dealt to several maps. Each map has a
/// split of the file, which here is not a range to read: its place among the splits says which share of the
/// records the map takes, and its length stands for that share in sizes, progress and counters.
struct DealtFile {
  std::uint64_t size = 0;
  /// The length of each split but the last.
  std::uint64_t split_length = 0;

  [[nodiscard]] std::uint64_t shares() const { return (size + split_length - 1) / split_length; }
  [[nodiscard]] std::uint64_t share_at(std::uint64_t split_start) const { return split_start / split_length; }
};

/// By path.
using DealtFiles = std::map<std::string, DealtFile>;

}  // namespace faro::task_runner
