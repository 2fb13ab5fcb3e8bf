#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "os/scratch.hpp"
#include "task_runner/engine/map/run_store.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"

namespace faro::task_runner {

/// A combiner that folds values of one fixed size into the first value of their key. It lets the collector
/// combine in a hash table, so it is right only where the partitioner does not look at values.
struct BatchFold {
  std::size_t value_size = 0;
  /// Folds each serialised value into the accumulator at the same index, in order.
  std::function<void(std::span<char* const> accumulators, std::span<const char* const> values)> apply = {};
};

struct CollectorOptions {
  std::size_t partitions = 1;
  /// mapreduce.task.io.sort.mb, in bytes. The collector uses no more than this of its memory.
  std::size_t buffer_size = std::size_t{100} << 20;
  /// The share of the buffer at which a spill starts. Below 1, it runs while the map goes on.
  double spill_percent = 0.8;
  /// The final merge runs the combiner if there are this many spills.
  std::size_t combine_min_spills = 3;
  /// More spills than this fail the task. Negative for no limit.
  std::int64_t max_spills = -1;
};

/// Where a map's two files go. Their folders must exist.
struct MapOutputFiles {
  std::string data;
  std::string index;
};

/// Says where a map's files go, given the scratch file that holds its whole output. That file is renamed, or
/// copied if its place is on another file system.
using PlaceOutput = std::function<MapOutputFiles(const std::string& scratch_file)>;

/// Hadoop's MapOutputBuffer: sorts, combines and spills a map's records, and leaves file.out and its index.
/// It owns the MAP_OUTPUT_*, SPILLED_RECORDS and COMBINE_* counters. One thread calls it. Once a call has
/// thrown, records may be lost, so every later call throws the same exception.
class Collector final : public RecordSink {
 public:
  /// The objects that these references point to must outlive the collector.
  struct Parts {
    CollectorOptions options;
    SortSpec spec;
    /// Needed by write() when there is more than one partition.
    std::unique_ptr<index_format::Partitioner> partitioner = {};
    /// If `fold.apply` is set, `spec.combine` must give the same result on sorted records.
    BatchFold fold = {};
    /// At least 256 KiB, aligned to 64 bytes.
    std::span<char> memory;
    /// If set, each full buffer is sorted into this store, and a spill is written only when that is full too.
    /// A collector with a fold has no use for one.
    std::shared_ptr<RunStore> run_store = {};
    os::ScratchSpace& scratch;
    TaskStatus& status;
  };

  explicit Collector(Parts parts);
  ~Collector() override;

  void write(const RecordBatch& batch) override;
  /// For records that are already partitioned. Throws if the collector has a fold.
  void write(const RecordBatch& batch, std::span<const std::int32_t> partitions);
  /// Spills the rest and merges. The index appears last, and only if the data is whole.
  index_format::SpillRecord finish(const PlaceOutput& place);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace faro::task_runner
