#include "task_runner/task/spread_sample.hpp"

#include <algorithm>

namespace faro::task_runner {

SpreadSample::SpreadSample(Options options) : highest_rank_(options.records_per_byte), options_(options) {
  // Seeds that lie close together would give related numbers.
  std::seed_seq mixed{options.seed};
  random_.seed(mixed);
}

void SpreadSample::offer(std::span<const Record> records) {
  constexpr auto range = static_cast<double>(std::minstd_rand::max());
  for (const Record& record : records) {
    const std::size_t bytes = record.value.size() + (options_.counts_keys ? record.key.size() : 0);
    const auto size = static_cast<double>(std::max<std::size_t>(bytes, 1));
    const auto drawn = static_cast<double>(random_());
    if (drawn < highest_rank_ * size * range) keep(record, drawn / range / size);
  }
}

void SpreadSample::keep(const Record& record, double rank) {
  const auto cost = [](const auto& one) { return one.key.size() + one.value.size() + 2 * sizeof(Kept); };
  // One very large record must not crowd out all the others.
  if (cost(record) > options_.memory / 2) return;
  used_ += cost(record);
  kept_.push_back({rank, std::string(record.key), std::string(record.value)});
  std::push_heap(kept_.begin(), kept_.end());
  while (used_ > options_.memory) {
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
