#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "faro/record.hpp"
#include "task_runner/engine/merge/external_order.hpp"

namespace faro::task_runner {

/// A merge in which an external comparator makes every comparison. It is shown only the keys, and of a run of
/// identical keys only the first.
class ExternalMerge final : public RecordSource {
 public:
  /// Completes a record whose value its input has left unread, as IFileReader::next_or_key() does.
  using ReadValue = std::function<void(std::size_t input, Record&)>;

  /// How many records each of so many inputs should give at a time. Together they then stay in the CPU cache.
  static std::size_t window_records(std::size_t inputs);

  /// For two inputs or more. `comparator` must outlive the merge.
  ExternalMerge(std::vector<std::unique_ptr<RecordSource>> inputs, ExternalComparator& comparator,
                ReadValue read_value = {});

  std::span<const Record> next() override;

 private:
  struct Input {
    std::unique_ptr<RecordSource> source;
    /// What the source has given and the merge has not. The comparator has seen the keys of a first part.
    std::span<const Record> records = {};
    /// For each key in that part, how many records have it.
    std::vector<std::uint32_t> repeats = {};
    std::size_t next_key = 0;
  };

  void refill(std::size_t index);

  std::vector<Input> inputs_;
  std::unique_ptr<ExternalComparator::Merge> merge_;
  ReadValue read_value_;
  std::size_t window_bytes_;
  bool started_ = false;
  /// The inputs of the next keys, in order.
  std::span<const std::int32_t> picks_;
  /// The input whose window is used up once `picks_` is. Negative at the end.
  std::int32_t last_pick_ = -1;
  std::vector<std::string_view> keys_;
  std::array<Record, RecordBatch::max_records> batch_;
};

}  // namespace faro::task_runner
