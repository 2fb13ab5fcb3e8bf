#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "fetcher/map_files.hpp"
#include "fetcher/map_output_sink.hpp"
#include "task_runner/engine/merge/merger.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/engine/reduce/memory_budget.hpp"
#include "task_runner/engine/reduce/reservations.hpp"

namespace faro::task_runner {

/// Holds a reduce's map outputs, in memory and on disk, and merges them. It has no thread of its own:
/// fetchers call reserve() from any thread, and one thread calls the rest.
class MergeManager final : public fetcher::MapOutputSink {
 public:
  /// The objects that these references point to must outlive the manager.
  struct Parts {
    SortSpec spec;
    MemoryPlan plan;
    /// At least `plan.pool` bytes.
    std::span<char> memory;
    os::ScratchSpace& scratch;
    TaskStatus& status;
    /// Called when merge_if_due() has work. It must do no more than wake a thread.
    std::function<void()> on_merge_due;
  };

  explicit MergeManager(Parts parts);

  std::unique_ptr<fetcher::Reservation> reserve(const fetcher::MapOutput& output,
                                                std::stop_token stop) override;
  /// In place of reserve(): takes every map's output at once, and merges them where they lie. False if a copy
  /// would not have kept them all in memory, or if one must be decoded or is damaged. They must outlive the
  /// manager.
  bool borrow(std::span<const fetcher::MapFiles::Segment> outputs);
  /// Runs one merge, memory first. False if none was due.
  bool merge_if_due();
  /// Call once, after the last output. It merges until one pass can cover the rest, and returns that pass,
  /// which must not outlive the manager.
  std::unique_ptr<MergedRecords> final_merge();

  /// The raw size of the last pass.
  [[nodiscard]] std::uint64_t final_size() const { return final_size_; }
  [[nodiscard]] std::size_t final_segments() const { return final_memory_.size() + final_files_.size(); }
  /// How many of the last pass's `final_records` records came from files.
  [[nodiscard]] std::uint64_t records_from_disk(std::uint64_t final_records) const;

 private:
  void add(DiskSegment segment);
  [[nodiscard]] std::size_t files() const;
  std::vector<DiskSegment> take_smallest_files(std::size_t count);
  [[nodiscard]] std::vector<index_format::IFileReader> open(std::span<const MemorySegment> in_memory,
                                                            std::span<const DiskSegment> on_disk) const;
  void write_file(MergedRecords& records, const CombineRun& combine);
  void merge_in_memory(MemoryBudget::Merge merge);
  void merge_to_disk(std::vector<MemorySegment> inputs, const CombineRun& combine);
  void merge_files(std::size_t count);
  void shed_memory();

  Parts parts_;
  MemoryBudget budget_;
  mutable std::mutex files_mutex_;
  /// By stored size.
  std::multimap<std::uint64_t, DiskSegment> files_;
  std::vector<MemorySegment> final_memory_;
  std::vector<DiskSegment> final_files_;
  std::uint64_t final_size_ = 0;
  /// The bytes that have been merged from memory to disk.
  std::uint64_t merged_size_ = 0;
};

}  // namespace faro::task_runner
