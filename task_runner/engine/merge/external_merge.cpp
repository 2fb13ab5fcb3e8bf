#include "task_runner/engine/merge/external_merge.hpp"

#include <algorithm>
#include <utility>

#include "index_format/ifile_reader.hpp"

namespace faro::task_runner {

std::size_t ExternalMerge::window_records(std::size_t inputs) {
  return std::clamp<std::size_t>(8192 / inputs, 16, 512);
}

ExternalMerge::ExternalMerge(std::vector<std::unique_ptr<RecordSource>> inputs,
                             ExternalComparator& comparator, ReadValue read_value)
    : merge_(comparator.start_merge(inputs.size())),
      read_value_(std::move(read_value)),
      window_bytes_(std::max<std::size_t>(ExternalOrder::call_bytes / inputs.size(), 256)) {
  inputs_.reserve(inputs.size());
  for (auto& source : inputs) inputs_.push_back({std::move(source)});
}

std::span<const Record> ExternalMerge::next() {
  if (!started_) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) refill(i);
    started_ = true;
  } else if (picks_.empty() && last_pick_ >= 0) {
    refill(static_cast<std::size_t>(last_pick_));
  }
  // A refill would invalidate the views in this batch, so the batch ends with the picks.
  std::size_t count = 0;
  while (!picks_.empty() && count < batch_.size()) {
    const auto index = static_cast<std::size_t>(picks_.front());
    Input& input = inputs_[index];
    Record& record = batch_[count++] = input.records.front();
    if (index_format::IFileReader::lacks_value(record) && read_value_) [[unlikely]]
      read_value_(index, record);
    input.records = input.records.subspan(1);
    if (--input.repeats[input.next_key] > 0) continue;
    ++input.next_key;
    picks_ = picks_.subspan(1);
  }
  return {batch_.data(), count};
}

void ExternalMerge::refill(std::size_t index) {
  Input& input = inputs_[index];
  if (input.records.empty()) input.records = input.source->next();
  input.repeats.clear();
  input.next_key = 0;
  keys_.clear();
  std::size_t bytes = 0;
  for (const Record& record : input.records) {
    if (!keys_.empty() && record.key == keys_.back()) {
      ++input.repeats.back();
      continue;
    }
    if (bytes >= window_bytes_) break;
    bytes += record.key.size();
    keys_.push_back(record.key);
    input.repeats.push_back(1);
  }
  picks_ = merge_->refill(index, keys_);
  last_pick_ = picks_.empty() ? -1 : picks_.back();
}

}  // namespace faro::task_runner
