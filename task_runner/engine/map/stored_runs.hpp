#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "index_format/ifile_reader.hpp"
#include "index_format/ifile_writer.hpp"
#include "task_runner/engine/map/run_store.hpp"

namespace faro::task_runner {

/// Appends one partition's records, and returns how many.
using FillSegment = std::function<std::uint64_t(std::size_t partition, index_format::IFileWriter&)>;

/// Sorted runs that wait in a RunStore until they are merged into one spill. They are neither combined nor
/// compressed, so a small sort buffer with a store does that work no more often than a large buffer would.
class StoredRuns {
 public:
  /// `store` is smaller than 4 GiB. If it is null, nothing fits.
  StoredRuns(std::shared_ptr<RunStore> store, std::size_t partitions)
      : store_(std::move(store)), partitions_(partitions) {}

  /// Whether there is room for a run whose records, with their lengths, take `size` bytes.
  [[nodiscard]] bool fits(std::uint64_t size) const;
  /// Adds a run that fits.
  void add(const FillSegment& fill);
  /// Adds a reader for each run that has records of this partition.
  void open(std::size_t partition, RecordTypes types, std::size_t buffer_size,
            std::vector<index_format::IFileReader>& readers) const;
  void clear() { offsets_.assign(1, 0); }

  [[nodiscard]] std::size_t count() const { return (offsets_.size() - 1) / partitions_; }

 private:
  std::shared_ptr<RunStore> store_;
  std::size_t partitions_;
  /// Where each segment starts, run after run, and then where the last one ends.
  std::vector<std::uint32_t> offsets_ = {0};
};

}  // namespace faro::task_runner
