#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <array>
#include <memory>
#include <optional>

#include "task_runner/engine/map/sort_buffer.hpp"
#include "task_runner/engine/merge/external_order.hpp"
#include "task_runner/engine/status/task_status.hpp"

namespace faro::task_runner {

/// Sorts a buffer, and gives out its records one partition at a time. Afterwards the buffer can only be
/// cleared.
///
/// The entries are sorted as integers. Entries that tie are ordered only when next() reaches them, since
/// their records must then be loaded into the CPU cache anyway. An ExternalOrder has the last word: its
/// comparator checks a sample of that order, or else sorts each partition, starting from it.
class SortedBuffer final : public RecordSource {
 public:
  SortedBuffer(SortBuffer& buffer, TaskStatus& status);

  /// Makes next() give this partition, which must come after the last one. False if it is empty.
  bool start_partition(std::size_t partition);
  std::span<const Record> next() override;
  [[nodiscard]] bool pads_values() const override { return true; }

 private:
  /// The end of the run of entries that tie with the first.
  SortEntry* end_of_tie(SortEntry* first, SortEntry* end) const;
  void order_ties(std::span<SortEntry> entries);
  /// Has the external comparator check some neighbours in the built-in order, before any is given out.
  void check_sample();
  void order_tie(std::span<SortEntry> run);
  /// Orders entries whose keys share at least `depth` bytes, by sorting on the next bytes that differ.
  void order_by_bytes(std::span<SortEntry> run, std::size_t depth, int level);
  /// How many bytes all keys share. Empty if they are all equal.
  [[nodiscard]] std::optional<std::size_t> shared_depth(std::span<const SortEntry> run,
                                                        std::size_t depth) const;

  EntryLayout layout_;
  const KeyOrder& order_;
  /// The same object as `order_`, or null.
  const ExternalOrder* external_;
  /// If set, it gives the current partition.
  std::unique_ptr<RecordSource> external_merge_;
  TaskStatus& status_;
  hwy::Sorter sorter_;
  SortEntry* next_;
  /// Entries before this are in their final order.
  SortEntry* ordered_end_;
  SortEntry* partition_end_;
  SortEntry* end_;
  std::array<Record, RecordBatch::max_records> batch_;
};

}  // namespace faro::task_runner
