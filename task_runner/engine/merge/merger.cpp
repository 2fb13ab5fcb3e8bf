#include "task_runner/engine/merge/merger.hpp"

#include <array>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "task_runner/engine/merge/checked_merge.hpp"
#include "task_runner/engine/merge/key_bytes.hpp"

namespace faro::task_runner {
namespace {

using index_format::IFileReader;

// The tree holds offset-value codes. A key is cut into columns of six bytes. Its code, against a key that is
// not larger, names the first column in which it differs and holds its bytes there. Of two keys coded against
// the same one, the smaller code is the smaller key, and the loser's code is also right against the winner.
// So shared prefixes and duplicates cost nothing in the tree, and keys are read only when codes tie.
using Code = std::uint64_t;

constexpr std::size_t column_width = 6;
/// Columns from here on share one code.
constexpr std::size_t last_column = 8189;
constexpr int column_shift = 51;
constexpr Code duplicate = 0;
/// The code of every key once the merge has fallen back to the comparator.
constexpr Code unknown = 1;
constexpr Code exhausted = std::numeric_limits<Code>::max();

struct Input {
  IFileReader reader;
  Record record = {};
  /// The byte-comparable form of the record's key.
  std::string_view key = {};
  /// Bytes up to here may be read.
  const char* key_limit = nullptr;
  /// The code of the key's first column.
  Code head = 0;
  /// Storage for this key and the previous one, when they are not in the reader's buffer.
  std::array<std::string, 2> copies = {};
  std::size_t turn = 0;

  [[nodiscard]] Code code_at(std::size_t column) const {
    if (column >= last_column) [[unlikely]]
      return Code{1} << column_shift;
    std::string_view rest = key;
    rest.remove_prefix(column * column_width);
    std::array<char, 8> padded{};
    if (key_limit - rest.data() < 8) [[unlikely]]
      rest = {padded.data(), rest.copy(padded.data(), padded.size())};
    // The size distinguishes a key that ends from one that continues with zeros.
    return Code{last_column + 1 - column} << column_shift | leading_bytes(rest, column_width) >> 13 |
           std::min(rest.size(), column_width);
  }

  /// Makes the key outlive the reader's buffer. The start of a very long one is enough: a key that shares all
  /// of that gets the last column's code, and ties of that code are broken by the whole keys.
  void keep_key() { key = copies[turn ^= 1].assign(key.substr(0, (last_column + 2) * column_width)); }
};

struct Contender {
  Code code = exhausted;
  std::size_t input = 0;
};

/// A loser tree. `losers_[n]` lost the match at node n, whose children are 2n and 2n + 1; input i is leaf i +
/// size.
class Merger final : public StoppableMerge {
 public:
  Merger(std::vector<IFileReader> readers, const KeyOrder& order)
      : order_(order),
        form_(readers.size() > 1 ? order.form() : KeyOrder::Form::opaque),
        losers_(readers.size()) {
    inputs_.reserve(readers.size());
    for (IFileReader& reader : readers) inputs_.push_back({std::move(reader)});
  }

  std::span<const Record> next() override {
    if (!std::exchange(started_, true)) start();
    if (std::exchange(must_refill_, false)) refill_winner();
    std::size_t count = 0;
    for (Contender winner = winner_; winner.code != exhausted && count < batch_.size(); winner_ = winner) {
      Input& input = inputs_[winner.input];
      if (IFileReader::lacks_value(input.record)) [[unlikely]]
        read_value(input);
      batch_[count++] = input.record;
      // A refill would invalidate the views in this batch, so it waits for the next call.
      if (!input.reader.try_next(input.record)) [[unlikely]] {
        must_refill_ = true;
        break;
      }
      __builtin_prefetch(input.record.value.data() + 320);
      __builtin_prefetch(input.record.value.data() + 384);
      winner.code = code_of_next(input);
      if (winner.code != duplicate) winner = replay(winner);
    }
    records_ += count;
    return {batch_.data(), count};
  }

  [[nodiscard]] std::uint64_t records() const override { return records_; }

  [[nodiscard]] std::uint64_t position() const override {
    return std::transform_reduce(inputs_.begin(), inputs_.end(), std::uint64_t{0}, std::plus(),
                                 [](const Input& input) { return input.reader.position(); });
  }

  [[nodiscard]] bool has_codes() const override { return form_ != KeyOrder::Form::opaque; }

  void append_next_keys(std::vector<std::string_view>& keys) const override {
    for_each_waiting([&](std::size_t input) { keys.push_back(inputs_[input].record.key); });
  }

  std::vector<StartedInput> stop() override {
    std::vector<StartedInput> started;
    started.reserve(inputs_.size());
    for (Input& input : inputs_) started.push_back({std::move(input.reader)});
    for_each_waiting([&](std::size_t input) { started[input].records.push_back(inputs_[input].record); });
    return started;
  }

 private:
  /// Visits each input whose record has been read, but not given out.
  void for_each_waiting(const std::function<void(std::size_t input)>& visit) const {
    if (winner_.code != exhausted && !must_refill_) visit(winner_.input);
    for (const Contender& loser : losers_) {
      if (loser.code != exhausted) visit(loser.input);
    }
  }

  /// The record's batch ends with it, since its reader then needs a refill, which frees the value.
  void read_value(Input& input) {
    input.reader.read_value(input.record);
    if (form_ == KeyOrder::Form::text) find_key(input);
  }

  void start() {
    const std::size_t size = inputs_.size();
    if (size == 0) return;
    std::vector<Contender> winners(2 * size);
    for (std::size_t i = 0; i < size; ++i) {
      winners[size + i].input = i;
      Input& input = inputs_[i];
      if (input.reader.next_or_key(input.record))
        winners[size + i].code = input.head = find_key(input) ? input.code_at(0) : unknown;
    }
    if (form_ == KeyOrder::Form::opaque) forget_codes(winners);
    for (std::size_t node = size - 1; node > 0; --node) {
      winners[node] = winners[2 * node];
      losers_[node] = winners[2 * node + 1];
      play(winners[node], losers_[node]);
    }
    winner_ = winners[1];
  }

  void refill_winner() {
    Input& input = inputs_[winner_.input];
    if (form_ == KeyOrder::Form::text) input.keep_key();
    winner_.code = input.reader.next_or_key(input.record) ? code_of_next(input) : exhausted;
    if (winner_.code != duplicate) winner_ = replay(winner_);
  }

  /// Sets `input.key` to the byte-comparable form of the record's key. False if it has none.
  [[gnu::always_inline]] bool find_key(Input& input) {
    if (form_ == KeyOrder::Form::text) {
      input.key = record::text_payload(input.record.key);
      input.key_limit = input.reader.buffer_end();
      return true;
    }
    return form_ == KeyOrder::Form::normalised && normalise(input);
  }

  bool normalise(Input& input) {
    std::string& bytes = input.copies[input.turn ^= 1];
    bytes.clear();
    if (!order_.normalise(input.record.key, bytes)) {
      compare_from_now_on();
      return false;
    }
    const std::size_t size = bytes.size();
    bytes.append(8, '\0');
    input.key = {bytes.data(), size};
    input.key_limit = bytes.data() + bytes.size();
    return true;
  }

  /// The code of the input's new record against the one before it, which was the last to be given out.
  [[gnu::always_inline]] Code code_of_next(Input& input) {
    const std::string_view before = input.key;
    if (!find_key(input)) return unknown;
    // The first column settles short keys and random ones, with no loop whose end must be predicted.
    const Code head_before = std::exchange(input.head, input.code_at(0));
    if (input.head > head_before) return input.head;
    if (input.head == head_before && input.key.size() < column_width) return duplicate;
    const std::size_t shared = shared_bytes(input.key, before, 0);
    if (comes_first(input.key, before, shared)) [[unlikely]] {
      // A combiner that changes keys leaves a segment out of order, and codes mean nothing then.
      compare_from_now_on();
      return unknown;
    }
    return shared == input.key.size() ? duplicate : input.code_at(shared / column_width);
  }

  static void forget_codes(std::vector<Contender>& contenders) {
    for (Contender& contender : contenders) {
      if (contender.code != exhausted) contender.code = unknown;
    }
  }

  void compare_from_now_on() {
    form_ = KeyOrder::Form::opaque;
    forget_codes(losers_);
  }

  [[gnu::always_inline]] Contender replay(Contender winner) {
    Contender* const losers = losers_.data();
    for (std::size_t node = (winner.input + losers_.size()) / 2; node > 0; node /= 2)
      play(winner, losers[node]);
    return winner;
  }

  /// Leaves the winner in `first`.
  [[gnu::always_inline]] void play(Contender& first, Contender& second) {
    if (first.code == second.code) [[unlikely]] {
      first = break_tie(first, second);
      return;
    }
    // Swap with masks, not a branch, because which side wins cannot be predicted.
    const Code swap = Code{0} - static_cast<Code>(second.code < first.code);
    const Code codes = (first.code ^ second.code) & swap;
    const std::size_t inputs = (first.input ^ second.input) & swap;
    first = {first.code ^ codes, first.input ^ inputs};
    second = {second.code ^ codes, second.input ^ inputs};
  }

  /// Returns the winner, and leaves the loser in `second`, with its code against the winner.
  Contender break_tie(Contender first, Contender& second) {
    if (first.code == duplicate || first.code == exhausted) return first;
    if (first.code == unknown) {
      if (order_.compare(inputs_[second.input].record.key, inputs_[first.input].record.key) < 0)
        std::swap(first, second);
      return first;
    }
    std::string_view first_key = inputs_[first.input].key;
    std::string_view second_key = inputs_[second.input].key;
    const std::size_t column = last_column + 1 - (first.code >> column_shift);
    const std::size_t shared = shared_bytes(first_key, second_key, column * column_width);
    if (comes_first(second_key, first_key, shared)) std::swap(first, second);
    const Input& loser = inputs_[second.input];
    second.code = shared == loser.key.size() ? duplicate : loser.code_at(shared / column_width);
    return first;
  }

  const KeyOrder& order_;
  KeyOrder::Form form_;
  std::vector<Input> inputs_;
  std::vector<Contender> losers_;
  Contender winner_;
  bool started_ = false;
  bool must_refill_ = false;
  std::uint64_t records_ = 0;
  std::array<Record, RecordBatch::max_records> batch_;
};

}  // namespace

std::unique_ptr<MergedRecords> merge(std::vector<IFileReader> inputs, const KeyOrder& order) {
  const auto* const external = dynamic_cast<const ExternalOrder*>(&order);
  if (external != nullptr && inputs.size() > 1) return checked_merge(std::move(inputs), *external);
  return stoppable_merge(std::move(inputs), order);
}

std::unique_ptr<StoppableMerge> stoppable_merge(std::vector<IFileReader> inputs, const KeyOrder& order) {
  return std::make_unique<Merger>(std::move(inputs), order);
}

}  // namespace faro::task_runner
