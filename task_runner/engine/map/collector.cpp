#include "task_runner/engine/map/collector.hpp"

#include <fmt/core.h>

#include <future>
#include <optional>

#include "os/error.hpp"
#include "os/sticky_failure.hpp"
#include "task_runner/engine/map/fold_table.hpp"
#include "task_runner/engine/map/spills.hpp"

namespace faro::task_runner {
namespace {

using Partitions = std::array<std::int32_t, RecordBatch::max_records>;

/// How the collector's memory is shared out.
struct Regions {
  /// Filled up to the spill threshold.
  std::span<char> main;
  /// The FoldTable's index if there is a fold. Otherwise, the buffer that the map fills while the main region
  /// is spilled.
  std::span<char> spare;
};

bool folds(const Collector::Parts& parts) {
  return parts.fold.apply && parts.fold.value_size <= FoldTable::max_value_size;
}

Regions share_out(const Collector::Parts& parts) {
  constexpr std::size_t largest = std::size_t{2} << 30;
  constexpr std::size_t line = 64;
  const std::size_t size = std::min({parts.memory.size(), parts.options.buffer_size, largest}) / line * line;
  const double share = parts.run_store ? 1 : parts.options.spill_percent;
  const auto threshold = static_cast<std::size_t>(static_cast<double>(size) * share);
  const std::size_t main =
      std::max(line, std::min(threshold, folds(parts) ? size / 4 * 3 : size) / line * line);
  return {parts.memory.first(main),
          parts.memory.subspan(main, folds(parts) ? size / 4 : std::min(main, size - main))};
}

}  // namespace

class Collector::State {
 public:
  explicit State(Parts parts) : State(parts, share_out(parts)) {}

  void write(const RecordBatch& batch) {
    if (table_) return fold(batch);
    Partitions partitions{};
    assign(batch, partitions);
    write(batch, partitions.data());
  }

  void write(const RecordBatch& batch, const std::int32_t* partitions) {
    count(batch);
    std::span<const Record> rest = batch.records();
    check({partitions, rest.size()});
    while (true) {
      const std::size_t added = (spilling_.valid() ? spare_ : main_).add(rest, partitions);
      rest = rest.subspan(added);
      partitions += added;
      if (rest.empty()) return;
      if (spilling_.valid()) {
        await_spill();
      } else if (main_.empty()) {
        spill_alone(rest.front(), *partitions++);
        rest = rest.subspan(1);
      } else {
        publish_counters();
        spilling_ = std::async(std::launch::async, [this] { spills_.store_or_add(main_); });
      }
    }
  }

  index_format::SpillRecord finish(const PlaceOutput& place) {
    publish_counters();
    if (spilling_.valid()) await_spill();
    if (!main_.empty()) table_ ? spill_folded() : spills_.add_last(main_);
    // A fold is so cheap that it is worth running in every merge, whatever the number of spills.
    return spills_.finish(place, table_ ? 0 : parts_.options.combine_min_spills);
  }

  [[nodiscard]] bool has_fold() const { return table_.has_value(); }
  os::StickyFailure& failure() { return failure_; }

 private:
  State(Parts& parts, Regions regions)
      : parts_(std::move(parts)),
        spills_(parts_.options, parts_.spec, parts_.scratch, parts_.status, parts_.run_store),
        main_(regions.main, regions.main.size(), *parts_.spec.order, parts_.options.partitions),
        spare_(regions.spare, regions.main.size(), *parts_.spec.order, parts_.options.partitions) {
    if (folds(parts_)) table_.emplace(main_, regions.spare, parts_.fold);
    for (const char* name : {"COMBINE_INPUT_RECORDS", "COMBINE_OUTPUT_RECORDS"}) parts_.status.count(name, 0);
  }

  void count(const RecordBatch& batch) {
    parts_.status.keep_alive();
    records_ += batch.records().size();
    bytes_ += batch.bytes();
  }

  void publish_counters() {
    parts_.status.count("MAP_OUTPUT_RECORDS", std::exchange(records_, 0));
    parts_.status.count("MAP_OUTPUT_BYTES", std::exchange(bytes_, 0));
  }

  void assign(const RecordBatch& batch, Partitions& partitions) const {
    if (parts_.options.partitions > 1)
      parts_.partitioner->assign(batch, {partitions.data(), batch.records().size()});
  }

  void check(std::span<const std::int32_t> partitions) const {
    for (const std::int32_t partition : partitions) {
      if (static_cast<std::uint32_t>(partition) < parts_.options.partitions) continue;
      throw os::Error(fmt::format("the partitioner chose partition {}, but the job has only 0 to {}",
                                  partition, parts_.options.partitions - 1));
    }
  }

  void spill_alone(const Record& record, std::int32_t partition) {
    // For a record that is larger than the whole sort buffer, Hadoop's MAP_OUTPUT_BYTES counts the two
    // lengths too.
    const std::size_t size = record.key.size() + record.value.size();
    if (size > parts_.options.buffer_size) bytes_ += index_format::framed_size(record) - size;
    spills_.add(record, static_cast<std::size_t>(partition));
  }

  void await_spill() {
    spilling_.get();
    main_.take_from(spare_);
  }

  void fold(const RecordBatch& batch) {
    count(batch);
    for (std::span<const Record> rest = batch.records(); !rest.empty();) {
      const std::size_t offered = rest.size();
      rest = table_->add(rest);
      folded_ += offered - rest.size();
      if (rest.empty()) return;
      if (main_.empty()) {
        spill_alone(rest.front(), checked_partitions(batch)[batch.records().size() - rest.size()]);
        rest = rest.subspan(1);
      } else {
        spill_folded();
        table_->clear();
      }
    }
  }

  [[nodiscard]] Partitions checked_partitions(const RecordBatch& batch) const {
    Partitions partitions{};
    assign(batch, partitions);
    check({partitions.data(), batch.records().size()});
    return partitions;
  }

  /// Computes the partition once for each distinct key, and spills.
  void spill_folded() {
    const EntryLayout& layout = main_.layout();
    RecordBatch batch;
    for (std::span<SortEntry> rest = main_.entries(); !rest.empty(); batch.clear()) {
      for (const SortEntry entry : rest) {
        const Record record = layout.record(entry);
        if (!batch.has_room(record.key.size() + record.value.size())) break;
        batch.add(record);
      }
      const Partitions partitions = checked_partitions(batch);
      for (std::size_t i = 0; i < batch.records().size(); ++i)
        rest[i] |= layout.first_of(static_cast<std::size_t>(partitions[i]));
      rest = rest.subspan(batch.records().size());
    }
    publish_counters();
    parts_.status.count("COMBINE_INPUT_RECORDS", std::exchange(folded_, 0));
    parts_.status.count("COMBINE_OUTPUT_RECORDS", main_.entries().size());
    spills_.add(main_, {});
  }

  Parts parts_;
  os::StickyFailure failure_;
  Spills spills_;
  SortBuffer main_;
  SortBuffer spare_;
  std::optional<FoldTable> table_;
  // Counts that have not been added to the counters yet.
  std::uint64_t records_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t folded_ = 0;
  /// While this future is valid, main_ and spills_ belong to the spill thread. It is the last member, so that
  /// the thread is joined first.
  std::future<void> spilling_;
};

Collector::Collector(Parts parts) : state_(std::make_unique<State>(std::move(parts))) {}

Collector::~Collector() = default;

void Collector::write(const RecordBatch& batch) {
  state_->failure().run([&] { state_->write(batch); });
}

void Collector::write(const RecordBatch& batch, std::span<const std::int32_t> partitions) {
  if (state_->has_fold()) throw std::logic_error("a collector that folds must partition its own records");
  state_->failure().run([&] { state_->write(batch, partitions.data()); });
}

index_format::SpillRecord Collector::finish(const PlaceOutput& place) {
  return state_->failure().run([&] { return state_->finish(place); });
}

}  // namespace faro::task_runner
