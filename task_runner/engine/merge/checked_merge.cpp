#include "task_runner/engine/merge/checked_merge.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "task_runner/engine/merge/external_merge.hpp"

namespace faro::task_runner {
namespace {

using index_format::IFileReader;

/// With more inputs, checking each batch against the next key of every input saves too few comparisons.
constexpr std::size_t most_checked_inputs = 512;

/// An input's records, a window at a time.
class InputWindows final : public RecordSource {
 public:
  InputWindows(StartedInput input, std::size_t size) : input_(std::move(input)), size_(size) {}

  std::span<const Record> next() override {
    std::vector<Record>& window = input_.records;
    if (std::exchange(started_, true)) window.clear();
    Record record;
    if (window.empty() && input_.reader.next_or_key(record)) window.push_back(record);
    while (window.size() < size_ && input_.reader.try_next(record)) window.push_back(record);
    return window;
  }

  /// For a record that lacks its value, which is alone in its window.
  void read_value(Record& record) { input_.reader.read_value(record); }

  [[nodiscard]] std::uint64_t position() const { return input_.reader.position(); }

 private:
  StartedInput input_;
  std::size_t size_;
  bool started_ = false;
};

/// Puts each record of `batch` back in the input in whose buffer it lies, before those that are there.
void put_back(std::span<const Record> batch, std::vector<StartedInput>& inputs) {
  const auto buffer_end = [](const StartedInput& input) { return input.reader.buffer_end(); };
  std::ranges::sort(inputs, std::less(), buffer_end);
  for (std::size_t i = batch.size(); i-- > 0;) {
    const char* const end = batch[i].value.data() + batch[i].value.size();
    std::vector<Record>& records = std::ranges::lower_bound(inputs, end, std::less(), buffer_end)->records;
    records.insert(records.begin(), batch[i]);
  }
}

class CheckedMerge final : public MergedRecords {
 public:
  CheckedMerge(std::vector<IFileReader> readers, const ExternalOrder& order)
      : order_(order), input_count_(readers.size()) {
    if (order.samples() || (order.uses_built_in() && readers.size() <= most_checked_inputs)) {
      built_in_ = stoppable_merge(std::move(readers), order);
      return;
    }
    std::vector<StartedInput> inputs;
    inputs.reserve(readers.size());
    for (IFileReader& reader : readers) inputs.push_back({std::move(reader)});
    start_external(std::move(inputs));
  }

  std::span<const Record> next() override {
    std::span<const Record> batch = built_in_ ? built_in_->next() : external_->next();
    if (built_in_ && !batch.empty()) {
      if (passes_check(batch)) {
        if (order_.samples()) last_key_ = batch.back().key;
      } else {
        hand_over(batch);
        batch = external_->next();
      }
    }
    records_ += batch.size();
    return batch;
  }

  [[nodiscard]] std::uint64_t records() const override { return records_; }

  [[nodiscard]] std::uint64_t position() const override {
    std::uint64_t sum = built_in_ ? built_in_->position() : 0;
    for (const InputWindows* input : windows_) sum += input->position();
    return sum;
  }

 private:
  /// A batch may be given out if it is in order, and no input still holds an earlier key. If it fails, its
  /// keys and the inputs' next ones are left in `keys_`.
  bool passes_check(std::span<const Record> batch) {
    const bool has_codes = built_in_->has_codes();
    if (has_codes && !order_.is_check_due(batch.size(), input_count_)) return true;
    keys_.clear();
    for (const Record& record : batch) keys_.push_back(record.key);
    built_in_->append_next_keys(keys_);
    return has_codes && order_.accepts(Keys(keys_).first(batch.size()), Keys(keys_).subspan(batch.size()));
  }

  void hand_over(std::span<const Record> batch) {
    if (last_key_) keys_.emplace_back(*last_key_);
    order_.give_up_built_in(keys_);
    std::vector<StartedInput> inputs = built_in_->stop();
    put_back(batch, inputs);
    built_in_.reset();
    start_external(std::move(inputs));
  }

  void start_external(std::vector<StartedInput> inputs) {
    std::vector<std::unique_ptr<RecordSource>> sources;
    for (StartedInput& input : inputs) {
      auto source =
          std::make_unique<InputWindows>(std::move(input), ExternalMerge::window_records(input_count_));
      windows_.push_back(source.get());
      sources.push_back(std::move(source));
    }
    external_ = std::make_unique<ExternalMerge>(
        std::move(sources), order_.comparator(),
        [this](std::size_t input, Record& record) { windows_[input]->read_value(record); });
  }

  const ExternalOrder& order_;
  std::size_t input_count_;
  /// One of these two is set.
  std::unique_ptr<StoppableMerge> built_in_;
  std::unique_ptr<ExternalMerge> external_;
  std::vector<InputWindows*> windows_;
  std::vector<std::string_view> keys_;
  /// The last key that a sampling merge has given out.
  std::optional<std::string> last_key_;
  std::uint64_t records_ = 0;
};

}  // namespace

std::unique_ptr<MergedRecords> checked_merge(std::vector<IFileReader> inputs, const ExternalOrder& order) {
  return std::make_unique<CheckedMerge>(std::move(inputs), order);
}

}  // namespace faro::task_runner
