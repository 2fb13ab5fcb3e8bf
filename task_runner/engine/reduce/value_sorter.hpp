#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index_format/segment.hpp"
#include "os/scratch.hpp"
#include "task_runner/engine/merge/merger.hpp"
#include "task_runner/engine/reduce/value_order.hpp"
#include "task_runner/engine/status/task_status.hpp"

namespace faro::task_runner {

/// Sorts any number of records by a ValueOrder: add() them, call sort(), and then next() until it gives none.
/// After that the sorter is empty, and can be used again. Records past its memory go to scratch files.
class ValueSorter {
 public:
  /// The objects that these references point to must outlive the sorter.
  struct Parts {
    const ValueOrder& order;
    std::size_t memory;
    os::ScratchSpace& scratch;
    index_format::SegmentFormat format;
    TaskStatus& status;
  };

  explicit ValueSorter(Parts parts) : parts_(std::move(parts)), packed_order_(parts_.order) {}

  void add(std::span<const Record> records);
  void sort();
  /// Valid until the next call.
  std::span<const Record> next();

 private:
  /// The merge compares only keys, so a scratch file has each whole record packed into a key.
  class PackedOrder final : public KeyOrder {
   public:
    explicit PackedOrder(const ValueOrder& order) : order_(order) {}
    [[nodiscard]] int compare(std::string_view left, std::string_view right) const override;

   private:
    const ValueOrder& order_;
  };

  struct Entry {
    std::uint64_t prefix;
    std::size_t offset;
  };

  /// A sorted scratch file.
  struct Run {
    os::TemporaryFile file;
    index_format::IndexRecord lengths;
  };

  [[nodiscard]] Record record_at(const Entry& entry) const;
  void sort_entries();
  void spill();
  /// Merges the first `count` runs, which must outlive the result.
  [[nodiscard]] std::unique_ptr<MergedRecords> merge_runs(std::size_t count) const;
  template <class Fill>
  Run write_run(Fill fill) const;

  Parts parts_;
  PackedOrder packed_order_;
  /// The records in memory, each with its two lengths.
  std::string bytes_;
  std::vector<Entry> entries_;
  /// Whether all records in memory have the same key, so that their prefixes can order them.
  bool has_one_key_ = true;
  std::size_t given_ = 0;
  std::vector<Run> runs_;
  std::unique_ptr<MergedRecords> merged_;
  std::vector<Record> batch_;
};

}  // namespace faro::task_runner
