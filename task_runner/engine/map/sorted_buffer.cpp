#include "task_runner/engine/map/sorted_buffer.hpp"

#include <algorithm>
#include <vector>

#include "task_runner/engine/map/comparison_sort.hpp"
#include "task_runner/engine/map/external_sort.hpp"
#include "task_runner/engine/merge/key_bytes.hpp"

namespace faro::task_runner {
namespace {

/// How many records ahead to prefetch.
constexpr std::size_t lookahead = 24;
/// For a run of up to this many entries, comparing whole keys is faster than making new entries.
constexpr std::size_t short_run = 4;
/// Highway's sort makes a system call for its random numbers, so it is faster only from this many entries.
constexpr std::size_t vector_run = 128;
/// Limits the recursion: with keys such as a, aa, aaa..., each level settles only a few entries.
constexpr int max_level = 32;
/// In an entry, the key bytes are followed by a count of how many are not padding, so that "a" and "a\0" do
/// not tie.
constexpr int size_bits = 3;
/// A sample takes a few neighbours at regular steps, and all of a task's first entries.
constexpr std::size_t sample_step = 512;
constexpr std::size_t sample_neighbours = 4;
constexpr std::size_t first_sample_size = 1024;

/// Prefetches a later entry's lengths, and its key at about `depth`. It must be inlined: g++ drops a call to
/// a function that only prefetches.
[[gnu::always_inline]] inline void fetch_ahead(const EntryLayout& layout, std::span<const SortEntry> run,
                                               std::size_t index, std::size_t depth) {
  const char* const record = layout.address(run[std::min(index + lookahead, run.size() - 1)]);
  __builtin_prefetch(record);
  __builtin_prefetch(record + std::min<std::size_t>(depth + 3, 64));
  __builtin_prefetch(record + depth + 3);
}

}  // namespace

SortedBuffer::SortedBuffer(SortBuffer& buffer, TaskStatus& status)
    : layout_(buffer.layout()),
      order_(buffer.order()),
      external_(dynamic_cast<const ExternalOrder*>(&order_)),
      status_(status),
      next_(buffer.entries().data()),
      ordered_end_(next_),
      partition_end_(next_),
      end_(next_ + buffer.entries().size()) {
  sorter_(next_, buffer.entries().size(), hwy::SortAscending());
  if (external_ == nullptr) return;
  if (layout_.form == KeyOrder::Form::opaque) external_->give_up_built_in(OrderChange::uncovered_key);
  if (external_->samples()) check_sample();
}

void SortedBuffer::check_sample() {
  const std::span<const SortEntry> all(next_, end_);
  const std::size_t head = std::min(all.size(), external_->has_unchecked_records() ? 0 : first_sample_size);
  std::vector<SortEntry> sample(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(head));
  // The steps run back from the end, so that the sample has the largest key too.
  for (std::size_t step = (all.size() - head + sample_step - 1) / sample_step; step-- > 0;) {
    const std::size_t end = all.size() - step * sample_step;
    for (std::size_t i = end - std::min(end - head, sample_neighbours); i < end; ++i)
      sample.push_back(all[i]);
  }

  std::vector<std::string_view> keys;
  for (auto first = sample.begin(); first != sample.end(); keys.clear()) {
    const auto last = std::find_if(first, sample.end(), [&](SortEntry entry) {
      return layout_.partition(entry) != layout_.partition(*first);
    });
    order_ties({first, last});
    for (; first != last; ++first) keys.push_back(layout_.record(*first).key);
    if (!external_->accepts(keys)) return external_->give_up_built_in(keys);
  }
  if (sample.size() < all.size()) external_->note_unchecked_records();
}

bool SortedBuffer::start_partition(std::size_t partition) {
  next_ = ordered_end_ = partition_end_;
  partition_end_ = std::partition_point(
      next_, end_, [&](SortEntry entry) { return layout_.partition(entry) <= partition; });
  external_merge_.reset();
  if (external_ != nullptr && !external_->samples()) {
    order_ties({next_, partition_end_});
    ordered_end_ = partition_end_;
    external_merge_ = sort_externally({next_, partition_end_}, layout_, *external_, status_);
  }
  return next_ != partition_end_;
}

std::span<const Record> SortedBuffer::next() {
  if (external_merge_) return external_merge_->next();
  const EntryLayout layout = layout_;
  const std::size_t count = std::min(batch_.size(), static_cast<std::size_t>(partition_end_ - next_));
  for (std::size_t i = 0; i < count; ++i) {
    SortEntry* const entry = next_ + i;
    const char* const later = layout.address(entry[std::min<std::size_t>(lookahead, end_ - entry - 1)]);
    __builtin_prefetch(later);
    __builtin_prefetch(later + 1 + RecordBatch::padding);
    if (entry >= ordered_end_ && entry + 1 < partition_end_ && layout.ties(entry[0], entry[1])) {
      ordered_end_ = end_of_tie(entry, partition_end_);
      order_tie({entry, ordered_end_});
    }
    Record record = layout.record(*entry);
    __builtin_prefetch(record.value.data() + record.value.size() / 2);
    __builtin_prefetch(record.value.data() + record.value.size());
    batch_[i] = record;
  }
  next_ += count;
  return {batch_.data(), count};
}

SortEntry* SortedBuffer::end_of_tie(SortEntry* first, SortEntry* end) const {
  return std::find_if(first + 1, end, [&](SortEntry entry) { return !layout_.ties(*first, entry); });
}

void SortedBuffer::order_ties(std::span<SortEntry> entries) {
  SortEntry* const end = entries.data() + entries.size();
  for (SortEntry* first = entries.data(); first != end;) {
    SortEntry* const last = end_of_tie(first, end);
    fetch_ahead(layout_, {first, end}, 0, 0);
    if (last - first > 1) order_tie({first, last});
    first = last;
  }
}

void SortedBuffer::order_tie(std::span<SortEntry> run) {
  if (layout_.form != KeyOrder::Form::opaque || external_ != nullptr) return order_by_bytes(run, 0, 0);
  std::uint16_t comparisons = 0;
  comparison_sort(run, [&](SortEntry left, SortEntry right) {
    if (++comparisons == 0) status_.keep_alive();
    return order_.compare(layout_.record(left).key, layout_.record(right).key);
  });
}

void SortedBuffer::order_by_bytes(std::span<SortEntry> run, std::size_t depth, int level) {
  const EntryLayout layout = layout_;
  if (run.size() <= short_run) {
    return insertion_sort(run, [&](SortEntry left, SortEntry right) {
      std::string_view first = layout.key_bytes(left);
      const std::string_view second = layout.key_bytes(right);
      return comes_first(first, second, shared_padded_bytes(first, second, depth));
    });
  }
  if (level == max_level) {
    return comparison_sort(run, [&](SortEntry left, SortEntry right) {
      return layout.key_bytes(left).substr(depth).compare(layout.key_bytes(right).substr(depth));
    });
  }
  const std::optional<std::size_t> shared = shared_depth(run, depth);
  if (!shared) return;

  const auto width = static_cast<std::size_t>(std::min(6, (64 - layout.offset_bits - size_bits) / 8));
  for (std::size_t i = 0; i < run.size(); ++i) {
    fetch_ahead(layout, run, i, *shared + 8);
    std::string_view rest = layout.key_bytes(run[i]);
    rest.remove_prefix(*shared);
    run[i] = leading_bytes(rest, width) | std::min(rest.size(), width + 1) << layout.offset_bits |
             (run[i] & layout.offset_mask());
  }
  if (run.size() < vector_run) {
    std::ranges::sort(run);
  } else {
    sorter_(run.data(), run.size(), hwy::SortAscending());
  }

  SortEntry* const end = run.data() + run.size();
  for (SortEntry* first = run.data(); first != end;) {
    SortEntry* const last = end_of_tie(first, end);
    const bool keys_go_on = (*first >> layout.offset_bits & ((1U << size_bits) - 1)) > width;
    if (last - first > 1 && keys_go_on) order_by_bytes({first, last}, *shared + width, level + 1);
    first = last;
  }
}

std::optional<std::size_t> SortedBuffer::shared_depth(std::span<const SortEntry> run,
                                                      std::size_t depth) const {
  std::string_view first = layout_.key_bytes(run[0]);
  std::size_t shared = first.size();
  bool all_equal = true;
  for (std::size_t i = 1; i < run.size() && (all_equal || shared > depth); ++i) {
    fetch_ahead(layout_, run, i, shared);
    const std::string_view key = layout_.key_bytes(run[i]);
    shared = shared_padded_bytes(first.substr(0, shared), key, depth);
    all_equal = all_equal && shared == first.size() && shared == key.size();
  }
  return all_equal ? std::nullopt : std::optional(shared);
}

}  // namespace faro::task_runner
