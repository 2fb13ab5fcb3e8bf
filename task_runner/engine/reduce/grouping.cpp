#include "task_runner/engine/reduce/grouping.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "os/error.hpp"
#include "os/releasing_copy.hpp"
#include "task_runner/engine/reduce/mark_store.hpp"

namespace faro::task_runner {
namespace {

using Batch = GroupSource::Batch;

/// Neighbours in sorted order share their first bytes, so their sizes and last bytes distinguish most of
/// them. Both are tested in one branch, since neither test can be predicted alone.
constexpr auto same_text = [](std::string_view left, std::string_view right) {
  const auto ends = static_cast<std::uint8_t>(left.back() ^ right.back());
  left = record::text_payload(left);
  right = record::text_payload(right);
  // The last byte of an empty Text is that of its length, which is zero however it is written.
  return ((left.size() ^ right.size()) | ends) == 0 && left == right;
};

/// Stands in for a Text key in tests of equality, so that a large key need not be copied: a large one becomes
/// its start and its SHA-256, in `storage`. That is longer than any key which stands for itself.
std::string_view abridged_text(std::string_view key, std::string& storage) {
  const std::string_view text = record::text_payload(key);
  if (text.size() <= os::large_data_size) [[likely]]
    return key;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (::SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data()) == nullptr)
    throw os::Error("OpenSSL cannot compute SHA-256");
  storage.clear();
  record::append_vint(storage, static_cast<std::int64_t>(os::large_data_size + digest.size()));
  return storage.append(text.substr(0, os::large_data_size)).append(digest.begin(), digest.end());
}

/// Finds where groups start, a batch at a time.
class GroupCutter {
 public:
  GroupCutter(const KeyOrder& order, bool by_first_key)
      : order_(order), is_text_(order.form() == KeyOrder::Form::text), by_first_key_(by_first_key) {}

  /// The result is valid until the next call, and no longer than `records`.
  Batch cut(std::span<const Record> records) {
    if (records.empty()) return {};
    starts_.resize(records.size());
    // The returned batch may hold views of `carried_key_`, so the key for the following batch is kept in
    // `next_key_` until the next call.
    if (std::exchange(has_next_key_, false)) carried_key_.swap(next_key_);
    if (is_text_) {
      cut_by_previous(records, abridged_text(records.front().key, abridged_), same_text);
    } else if (by_first_key_) {
      records = cut_by_first(records);
    } else {
      cut_by_previous(records, records.front().key, [this](std::string_view left, std::string_view right) {
        return order_.compare(left, right) == 0;
      });
    }
    if (records.back().key.data() != carried_key_.data()) {
      next_key_.assign(is_text_ ? abridged_text(records.back().key, abridged_) : records.back().key);
      has_next_key_ = true;
    }
    records_ += records.size();
    groups_ += static_cast<std::uint64_t>(std::ranges::count(starts_, 1));
    return {records, starts_.data()};
  }

  /// Clears the start-of-group flag of the record at `index` of the last batch.
  void hide_start(std::size_t index) { starts_[index] = 0; }
  [[nodiscard]] std::uint64_t groups() const { return groups_; }
  [[nodiscard]] std::uint64_t records() const { return records_; }

 private:
  /// `first_key` is the first record's key, in the form that `carried_key_` has.
  template <class Same>
  void cut_by_previous(std::span<const Record> records, std::string_view first_key, Same same) {
    std::uint8_t* const starts = starts_.data();
    starts[0] = records_ == 0 || !same(carried_key_, first_key);
    for (std::size_t i = 1; i < records.size(); ++i) starts[i] = !same(records[i - 1].key, records[i].key);
  }

  std::span<const Record> cut_by_first(std::span<const Record> records) {
    rekeyed_.resize(records.size());
    std::string_view first = carried_key_;
    for (std::size_t i = 0; i < records.size(); ++i) {
      starts_[i] = records_ + i == 0 || order_.compare(first, records[i].key) != 0;
      if (starts_[i] != 0) first = records[i].key;
      rekeyed_[i] = {first, records[i].value};
    }
    return rekeyed_;
  }

  const KeyOrder& order_;
  bool is_text_;
  bool by_first_key_;
  /// The key, from an earlier batch, that the current batch's first key is compared with.
  std::string carried_key_;
  std::string next_key_;
  bool has_next_key_ = false;
  std::string abridged_;
  std::vector<std::uint8_t> starts_;
  std::vector<Record> rekeyed_;
  std::uint64_t groups_ = 0;
  std::uint64_t records_ = 0;
};

/// Implements mark() and reset(). The marked records are those in `store_`, and then those of the current
/// batch, `live_`, from `marked_from_`.
class Groups final : public GroupedRecords {
 public:
  Groups(RecordSource& sorted, const GroupingOptions& options)
      : sorted_(sorted),
        cutter_(options.order, options.by_first_key),
        store_(options.scratch, options.format, options.mark_memory) {}

  Batch next() override {
    if (replaying_) return next_of_replay();
    if (marked_) keep_marked_records();
    live_ = cutter_.cut(sorted_.next());
    shown_from_ = 0;
    return live_;
  }

  void mark(std::size_t index) override {
    if (replaying_) return store_.drop_before(index);
    store_.clear();
    marked_ = true;
    marked_from_ = shown_from_ + index;
    mark_is_live_ = true;
  }

  void reset() override {
    if (!marked_) throw os::Error("the reducer called reset() without a mark in its group");
    store_.rewind();
    replaying_ = true;
  }

  [[nodiscard]] std::uint64_t groups() const override { return cutter_.groups(); }
  [[nodiscard]] std::uint64_t records() const override { return cutter_.records(); }

 private:
  Batch next_of_replay() {
    static constexpr std::array<std::uint8_t, RecordBatch::max_records> no_starts{};
    if (const auto records = store_.replay(); !records.empty()) return {records, no_starts.data()};
    replaying_ = false;
    if (mark_is_live_) cutter_.hide_start(marked_from_);
    shown_from_ = marked_from_;
    return {live_.records.subspan(shown_from_), live_.starts_group + shown_from_};
  }

  /// Saves the marked records of `live_` before the next batch replaces it. If the marked group ended in
  /// `live_`, drops the mark instead.
  void keep_marked_records() {
    const std::span starts(live_.starts_group, live_.records.size());
    marked_ = std::ranges::count(starts.subspan(mark_is_live_ ? marked_from_ + 1 : 0), 1) == 0;
    if (marked_) {
      store_.append(live_.records.subspan(marked_from_));
    } else {
      store_.clear();
    }
    marked_from_ = 0;
    mark_is_live_ = false;
  }

  RecordSource& sorted_;
  GroupCutter cutter_;
  MarkStore store_;
  Batch live_;
  /// The index in `live_` of the first record that next() last returned.
  std::size_t shown_from_ = 0;
  std::size_t marked_from_ = 0;
  bool marked_ = false;
  bool mark_is_live_ = false;
  bool replaying_ = false;
};

}  // namespace

std::unique_ptr<GroupedRecords> group(RecordSource& sorted, const GroupingOptions& options) {
  return std::make_unique<Groups>(sorted, options);
}

}  // namespace faro::task_runner
