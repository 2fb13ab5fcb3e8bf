#include "task_runner/engine/map/external_sort.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "task_runner/engine/merge/external_merge.hpp"

namespace faro::task_runner {
namespace {

/// The limits of the part that the comparator sorts in one call.
constexpr std::size_t most_keys = std::size_t{16} << 10;
constexpr std::size_t most_entries = std::size_t{128} << 10;
/// The merge holds a key of every run, so a part of very long keys may take more bytes, to make fewer runs.
constexpr std::size_t fewest_keys = 64;
constexpr std::size_t most_bytes = std::size_t{2} << 20;

/// The record of `entries[index]`. It prefetches a later one.
[[gnu::always_inline]] inline Record record_at(const EntryLayout& layout, std::span<const SortEntry> entries,
                                               std::size_t index) {
  constexpr std::size_t lookahead = 16;
  const char* const later = layout.address(entries[std::min(index + lookahead, entries.size() - 1)]);
  __builtin_prefetch(later);
  __builtin_prefetch(later + RecordBatch::padding);
  return layout.record(entries[index]);
}

/// A sorted run's records, a window at a time.
class RunWindows final : public RecordSource {
 public:
  RunWindows(std::span<const SortEntry> run, const EntryLayout& layout, std::size_t size)
      : rest_(run), layout_(layout), window_(std::min(size, run.size())) {}

  std::span<const Record> next() override {
    const std::size_t count = std::min(window_.size(), rest_.size());
    for (std::size_t i = 0; i < count; ++i) {
      window_[i] = record_at(layout_, rest_, i);
      __builtin_prefetch(window_[i].value.data() + window_[i].value.size());
    }
    rest_ = rest_.subspan(count);
    return {window_.data(), count};
  }

 private:
  std::span<const SortEntry> rest_;
  const EntryLayout& layout_;
  std::vector<Record> window_;
};

class PartSorter {
 public:
  PartSorter(const EntryLayout& layout, ExternalComparator& comparator)
      : layout_(layout), comparator_(comparator) {}

  /// Sorts as many of the first entries as one call may take, and returns them.
  std::span<SortEntry> sort_first_of(std::span<SortEntry> entries) {
    const std::span<SortEntry> part = entries.first(gather(entries));
    const auto order = keys_.size() > 1 ? comparator_.sort(keys_) : std::span<const std::int32_t>();
    if (order.empty()) return part;
    has_moved_entries_ = true;
    copy_.assign(part.begin(), part.end());
    SortEntry* out = part.data();
    for (const std::int32_t index : order) {
      const auto key = static_cast<std::size_t>(index);
      for (std::uint32_t i = starts_[key]; i < starts_[key + 1]; ++i) *out++ = copy_[i];
    }
    return part;
  }

  [[nodiscard]] bool has_moved_entries() const { return has_moved_entries_; }

 private:
  /// Fills `keys_` and `starts_`, and returns how many entries they cover.
  std::size_t gather(std::span<const SortEntry> entries) {
    keys_.clear();
    starts_.clear();
    std::size_t bytes = 0;
    std::uint32_t count = 0;
    for (; count < std::min(entries.size(), most_entries); ++count) {
      std::string_view key = record_at(layout_, entries, count).key;
      if (count > 0 && key == keys_.back()) continue;
      const std::size_t byte_limit = keys_.size() < fewest_keys ? most_bytes : ExternalOrder::call_bytes;
      if (keys_.size() == most_keys || bytes >= byte_limit) break;
      bytes += key.size();
      keys_.push_back(key);
      starts_.push_back(count);
    }
    starts_.push_back(count);
    return count;
  }

  const EntryLayout& layout_;
  ExternalComparator& comparator_;
  /// The part's keys without their repeats, and where the entries of each start.
  std::vector<std::string_view> keys_;
  std::vector<std::uint32_t> starts_;
  std::vector<SortEntry> copy_;
  bool has_moved_entries_ = false;
};

}  // namespace

std::unique_ptr<RecordSource> sort_externally(std::span<SortEntry> entries, const EntryLayout& layout,
                                              const ExternalOrder& order, TaskStatus& status) {
  PartSorter sorter(layout, order.comparator());
  std::vector<std::span<SortEntry>> runs;
  while (!entries.empty()) {
    status.keep_alive();
    const std::span<SortEntry> part = sorter.sort_first_of(entries);
    entries = entries.subspan(part.size());
    if (!runs.empty() &&
        order.accepts(std::array{layout.record(runs.back().back()).key, layout.record(part.front()).key})) {
      runs.back() = {runs.back().data(), runs.back().size() + part.size()};
    } else {
      runs.push_back(part);
    }
  }
  if (sorter.has_moved_entries() || runs.size() > 1) order.give_up_built_in(OrderChange::rejected);
  if (runs.size() < 2) return nullptr;

  std::vector<std::unique_ptr<RecordSource>> inputs;
  inputs.reserve(runs.size());
  for (const std::span<SortEntry> run : runs)
    inputs.push_back(std::make_unique<RunWindows>(run, layout, ExternalMerge::window_records(runs.size())));
  return std::make_unique<ExternalMerge>(std::move(inputs), order.comparator());
}

}  // namespace faro::task_runner
