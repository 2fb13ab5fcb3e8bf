#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "fetcher/batch.hpp"
#include "index_format/checked_indexes.hpp"
#include "os/file.hpp"

namespace faro::fetcher {

/// Finds segments in the maps' own files, for the reduces of one job that run one after another in a process.
/// Opening a map's two files costs far more than a small segment does, so a read also takes in the segments
/// of the next partitions. Thread-safe.
class MapFiles {
 public:
  /// The index entries of some consecutive partitions of one map, and their segments.
  struct Window {
    WantedOutput output;
    std::uint32_t first_partition = 0;
    index_format::SpillRecord places = {};
    std::string bytes = {};

    [[nodiscard]] bool holds(std::uint32_t partition) const {
      return partition >= first_partition && partition - first_partition < places.size();
    }
  };

  /// A segment that has not been checked yet. It lies either in `file` or in `window`.
  struct Segment {
    index_format::IndexRecord place;
    std::shared_ptr<const os::File> file = {};
    std::shared_ptr<const Window> window = {};
    /// The stored bytes of a segment that lies in `window`.
    std::string_view bytes = {};
  };

  /// The windows of all `maps` together take at most `memory` bytes.
  MapFiles(std::size_t maps, std::size_t memory);

  /// Throws IoError or CorruptData if the map's files cannot be read, or its index is damaged.
  Segment find(const WantedOutput& wanted, std::uint32_t partition);
  /// Every map's segment in a window, in the maps' order, from the attempts that find() was last asked for.
  /// None if a map is not known yet, if its segment is too large for a window, or if it cannot be read.
  std::vector<Segment> find_all_small(std::uint32_t partition);
  /// Makes the next find() read the map's files again.
  void forget(const TaskAttemptId& map);

 private:
  [[nodiscard]] std::shared_ptr<const Window> window_of(const TaskAttemptId& map) const;
  void keep(const TaskAttemptId& map, std::shared_ptr<const Window> window);
  index_format::SpillRecord read_places(const std::string& index_path, std::uint32_t first_partition);

  /// The most that one window's entries and bytes may take.
  std::size_t window_size_;
  index_format::CheckedIndexes checked_;
  mutable std::mutex mutex_;
  /// By the map's number. Empty if the memory is too small for windows.
  std::vector<std::shared_ptr<const Window>> windows_;
};

}  // namespace faro::fetcher
