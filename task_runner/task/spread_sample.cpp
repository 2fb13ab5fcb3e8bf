#include "task_runner/task/spread_sample.hpp"

#include <algorithm>

namespace faro::task_runner {

void SpreadSample::offer(std::span<const Record> records) {
  constexpr auto range = static_cast<double>(std::minstd_rand::max());
  for (const Record& record : records) {
    const auto size = static_cast<double>(record.key.size() + record.value.size() + 1);
    const auto drawn = static_cast<double>(random_());
    if (drawn < highest_rank_ * size * range) keep(record, drawn / range / size);
  }
}

void SpreadSample::keep(const Record& record, double rank) {
  const auto cost = [](const auto& one) { return one.key.size() + one.value.size() + 2 * sizeof(Kept); };
  // One very large record must not crowd out all the others.
  if (cost(record) > memory_ / 2) return;
  used_ += cost(record);
  kept_.push_back({rank, std::string(record.key), std::string(record.value)});
  std::push_heap(kept_.begin(), kept_.end());
  while (used_ > memory_) {
    std::pop_heap(kept_.begin(), kept_.end());
    highest_rank_ = kept_.back().rank;
    used_ -= cost(kept_.back());
    kept_.pop_back();
  }
}

std::span<const Record> SpreadSample::next() {
  if (given_ == 0) std::ranges::shuffle(kept_, random_);
  batch_.clear();
  for (; given_ < kept_.size() && batch_.size() < RecordBatch::max_records; ++given_)
    batch_.push_back({kept_[given_].key, kept_[given_].value});
  return batch_;
}

}  // namespace faro::task_runner
