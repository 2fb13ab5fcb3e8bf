#include "task_runner/engine/reduce/sorted_values.hpp"

#include <algorithm>

#include "task_runner/engine/reduce/value_sorter.hpp"

namespace faro::task_runner {
namespace {

/// A run that ends within one batch is sorted as views. The last run of a batch may go on in the next, so it
/// is copied to the sorter.
class SortedValues final : public RecordSource {
 public:
  SortedValues(RecordSource& sorted, const ValueSortParts& parts)
      : sorted_(sorted),
        key_order_(*parts.spec.order),
        is_text_(key_order_.form() == KeyOrder::Form::text),
        value_order_(parts.spec.types, parts.by_text),
        sorter_({.order = value_order_,
                 .memory = parts.memory,
                 .scratch = parts.scratch,
                 .format = parts.spec.format,
                 .status = parts.status}) {}

  std::span<const Record> next() override {
    for (;;) {
      if (is_draining_) {
        if (const auto records = sorter_.next(); !records.empty()) return records;
        is_draining_ = false;
      }
      if (unread_.empty()) unread_ = sorted_.next();
      if (unread_.empty()) return {};
      if (sort_whole_runs()) return batch_;
      collect_run();
    }
  }

 private:
  [[nodiscard]] bool ties(std::string_view left, std::string_view right) const {
    if (is_text_) return record::text_payload(left) == record::text_payload(right);
    return left == right || key_order_.compare(left, right) == 0;
  }

  /// How many records at the front of `unread_` tie with `key`.
  [[nodiscard]] std::size_t run_length(std::string_view key) const {
    const auto end =
        std::ranges::find_if(unread_, [&](const Record& other) { return !ties(key, other.key); });
    return static_cast<std::size_t>(end - unread_.begin());
  }

  /// Moves all runs of `unread_` but its last to `batch_`. False if there are none.
  bool sort_whole_runs() {
    batch_.clear();
    for (std::size_t length = 0; (length = run_length(unread_.front().key)) < unread_.size();) {
      const auto run =
          batch_.insert(batch_.end(), unread_.begin(), unread_.begin() + static_cast<std::ptrdiff_t>(length));
      std::sort(run, batch_.end(), [&](const Record& left, const Record& right) {
        return value_order_.compare(left, right) < 0;
      });
      unread_ = unread_.subspan(length);
    }
    return !batch_.empty();
  }

  /// Gives the sorter the run that `unread_` starts with, through as many batches as it lasts.
  void collect_run() {
    key_ = unread_.front().key;
    while (!unread_.empty()) {
      const std::size_t length = run_length(key_);
      sorter_.add(unread_.first(length));
      unread_ = unread_.subspan(length);
      if (!unread_.empty()) break;
      unread_ = sorted_.next();
    }
    sorter_.sort();
    is_draining_ = true;
  }

  RecordSource& sorted_;
  const KeyOrder& key_order_;
  bool is_text_;
  ValueOrder value_order_;
  ValueSorter sorter_;
  bool is_draining_ = false;
  /// The rest of the source's last batch.
  std::span<const Record> unread_;
  std::string key_;
  std::vector<Record> batch_;
};

}  // namespace

std::unique_ptr<RecordSource> with_sorted_values(RecordSource& sorted, const ValueSortParts& parts) {
  return std::make_unique<SortedValues>(sorted, parts);
}

}  // namespace faro::task_runner
