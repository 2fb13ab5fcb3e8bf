#pragma once

#include <vector>

#include "task_runner/engine/map/collector.hpp"
#include "task_runner/engine/map/sort_buffer.hpp"
#include "task_runner/engine/map/stored_runs.hpp"

namespace faro::task_runner {

/// The spill files of one map, and their merge into its output. One thread calls it at a time.
class Spills {
 public:
  /// The arguments must outlive this object. `store` may be null.
  Spills(const CollectorOptions& options, const SortSpec& spec, os::ScratchSpace& scratch, TaskStatus& status,
         std::shared_ptr<RunStore> store)
      : options_(options),
        spec_(spec),
        scratch_(scratch),
        status_(status),
        runs_(std::move(store), options.partitions) {}

  /// Sorts the buffer into a new spill, through `combine` unless that is empty, and clears it.
  void add(SortBuffer& buffer, const CombineRun& combine);
  /// Sorts the buffer into the store, or else into a new spill through the job's combiner, and clears it.
  void store_or_add(SortBuffer& buffer);
  /// The same for a map's last buffer, which needs no store if it is the only one.
  void add_last(SortBuffer& buffer);
  /// Takes one record that is too large for the sort buffer.
  void add(const Record& record, std::size_t partition);
  /// Merges all spills into one file. The combiner runs in the last pass, if there are at least `min_spills`.
  index_format::SpillRecord finish(const PlaceOutput& place, std::size_t min_spills);

 private:
  struct Spill {
    os::TemporaryFile file;
    index_format::SpillRecord index;

    [[nodiscard]] std::uint64_t size() const { return index.back().start_offset + index.back().part_length; }
  };

  Spill write(const FillSegment& fill);
  void keep(Spill spill);
  /// Spills the stored runs if need be. False if `size` bytes do not fit even then.
  bool make_room_in_store(std::uint64_t size);
  void spill_stored_runs();
  /// Takes the last `count` spills and all stored runs, and returns their merge.
  Spill merge_last(std::size_t count, const CombineRun& combine);

  const CollectorOptions& options_;
  const SortSpec& spec_;
  os::ScratchSpace& scratch_;
  TaskStatus& status_;
  std::vector<Spill> spills_;
  StoredRuns runs_;
  /// The merge that runs is the one that writes the map's output.
  bool is_last_merge_ = false;
};

}  // namespace faro::task_runner
