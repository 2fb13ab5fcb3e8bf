#include "task_runner/engine/reduce/memory_budget.hpp"

#include <algorithm>

namespace faro::task_runner {

Lease::~Lease() {
  if (budget_ != nullptr) budget_->release(*this);
}

MemoryBudget::MemoryBudget(std::span<char> memory, const BudgetLimits& limits,
                           std::function<void()> on_merge_due)
    : memory_(memory), limits_(limits), on_merge_due_(std::move(on_merge_due)), free_{{0, memory.size()}} {}

MemoryBudget::Grant MemoryBudget::reserve(std::uint64_t size, std::function<void()> on_room) {
  if (size > std::min<std::uint64_t>(limits_.largest_kept, memory_.size())) return {Place::disk};
  const std::scoped_lock lock(mutex_);
  if (committed_.size() < limits_.most_segments) {
    if (Lease lease = allocate(size)) return {Place::memory, std::move(lease)};
    if (size > limits_.largest_awaited) return {Place::disk};
  }
  if (on_room) waiters_.push_back(std::move(on_room));
  if (must_spill()) on_merge_due_();
  return {Place::wait};
}

void MemoryBudget::commit(MemorySegment segment) {
  const std::scoped_lock lock(mutex_);
  committed_.push_back(std::move(segment));
  MemorySegment& added = committed_.back();
  added.lease.is_filling_ = false;
  --filling_;
  committed_bytes_ += added.lease.bytes().size();
  if (!added.is_merged) {
    ++unmerged_;
    ++arrived_;
    arrived_bytes_ += added.lease.bytes().size();
  }
  if (must_spill() || may_merge_in_memory()) on_merge_due_();
}

std::optional<MemoryBudget::Merge> MemoryBudget::take_merge() {
  const std::scoped_lock lock(mutex_);
  if (!must_spill()) return may_merge_in_memory() ? take_merge_in_memory() : std::nullopt;
  has_spilled_ = true;
  const auto to_come = last_bytes_to_come();
  if (!to_come || committed_.size() >= limits_.most_segments) return Merge{take_oldest(committed_bytes_)};
  const std::uint64_t may_stay = std::min(memory_.size() - *to_come, committed_bytes_ / 4 * 3);
  return Merge{take_oldest(committed_bytes_ - may_stay)};
}

std::vector<MemorySegment> MemoryBudget::take_all() {
  const std::scoped_lock lock(mutex_);
  return take_oldest(committed_bytes_);
}

/// Takes at least `bytes`. The oldest segments are adjacent, so they leave a large free block.
std::vector<MemorySegment> MemoryBudget::take_oldest(std::uint64_t bytes) {
  std::vector<MemorySegment> taken;
  for (const std::uint64_t staying = committed_bytes_ - bytes; committed_bytes_ > staying;) {
    const MemorySegment& segment = taken.emplace_back(std::move(committed_[taken.size()]));
    committed_bytes_ -= segment.lease.bytes().size();
    if (!segment.is_merged) --unmerged_;
  }
  committed_.erase(committed_.begin(), committed_.begin() + std::ssize(taken));
  return taken;
}

std::vector<std::span<char>> MemoryBudget::free_blocks() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::span<char>> blocks;
  blocks.reserve(free_.size());
  for (const auto& [offset, size] : free_) blocks.push_back(memory_.subspan(offset, size));
  return blocks;
}

std::uint64_t MemoryBudget::reserved() const {
  const std::scoped_lock lock(mutex_);
  return reserved_;
}

/// Takes the lowest free block that fits, so that a small shuffle touches few pages.
Lease MemoryBudget::allocate(std::uint64_t size) {
  const auto found = std::ranges::find_if(free_, [&](const auto& run) { return run.second >= size; });
  if (found == free_.end()) return {};
  auto run = free_.extract(found);
  const std::span<char> bytes = memory_.subspan(run.key(), size);
  run.key() += size;
  run.mapped() -= size;
  if (run.mapped() > 0) free_.insert(std::move(run));
  reserved_ += size;
  ++filling_;
  return {*this, bytes};
}

void MemoryBudget::release(const Lease& lease) {
  const std::scoped_lock lock(mutex_);
  const auto offset = static_cast<std::size_t>(lease.bytes().data() - memory_.data());
  auto run = free_.emplace(offset, lease.bytes().size()).first;
  if (const auto after = std::next(run); after != free_.end() && offset + run->second == after->first) {
    run->second += after->second;
    free_.erase(after);
  }
  if (run != free_.begin()) {
    if (const auto before = std::prev(run); before->first + before->second == offset) {
      before->second += run->second;
      free_.erase(run);
    }
  }
  reserved_ -= lease.bytes().size();
  if (lease.is_filling_) --filling_;
  for (const auto& wake : std::exchange(waiters_, {})) wake();
}

/// A waiting fetcher is always woken: either a merge is due, or a transfer or merge is under way, whose end
/// gives memory back or makes a merge due. No merge starts while transfers hold most of the memory, since
/// merging the little that is committed would only make a tiny file.
bool MemoryBudget::must_spill() const {
  if (committed_.empty()) return false;
  if (committed_.size() >= limits_.most_segments) return true;
  if (committed_bytes_ >= (has_spilled_ ? limits_.merge_at : limits_.first_merge_at) && !last_bytes_to_come())
    return true;
  return !waiters_.empty() && (filling_ == 0 || committed_bytes_ >= memory_.size() / 2);
}

/// An estimate of the size of the outputs that have not arrived, from the mean so far. Empty unless they
/// would fit in memory. A wrong guess costs only time, since a fetcher that has to wait still starts a merge.
std::optional<std::uint64_t> MemoryBudget::last_bytes_to_come() const {
  if (arrived_ == 0 || arrived_ > limits_.expected_outputs) return std::nullopt;
  const std::uint64_t bytes = (limits_.expected_outputs - arrived_) * (arrived_bytes_ / arrived_);
  return bytes < memory_.size() ? std::optional(bytes) : std::nullopt;
}

bool MemoryBudget::may_merge_in_memory() const {
  return limits_.merge_in_memory_at > 0 && unmerged_ >= limits_.merge_in_memory_at;
}

/// Takes the smallest outputs, if there is room for their result.
std::optional<MemoryBudget::Merge> MemoryBudget::take_merge_in_memory() {
  const auto count = static_cast<std::ptrdiff_t>(limits_.merge_in_memory_at);
  const auto first = committed_.end() - count;
  std::ranges::nth_element(committed_, first, std::greater{}, [](const MemorySegment& segment) {
    return std::pair(segment.is_merged, segment.raw.size());
  });
  std::uint64_t size = 0;
  for (const MemorySegment& segment : std::span(first, committed_.end())) size += segment.raw.size();
  Lease output = allocate(size);
  if (!output) return std::nullopt;
  Merge merge{{std::make_move_iterator(first), std::make_move_iterator(committed_.end())}, std::move(output)};
  committed_.erase(first, committed_.end());
  for (const MemorySegment& segment : merge.inputs) committed_bytes_ -= segment.lease.bytes().size();
  unmerged_ -= limits_.merge_in_memory_at;
  return merge;
}

}  // namespace faro::task_runner
