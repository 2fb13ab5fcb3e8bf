#include "task_runner/engine/merge/merge_ahead.hpp"

#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "os/error.hpp"
#include "os/raw_buffer.hpp"

namespace faro::task_runner {
namespace {

constexpr std::size_t block_size = std::size_t{256} << 10;
constexpr std::size_t records_per_block = 4096;
constexpr std::size_t block_count = 4;

/// Aligned, so that the two threads never write to one cache line.
struct alignas(64) Block {
  os::RawBuffer bytes{block_size};
  std::size_t used = 0;
  std::vector<Record> records = {};
  /// The merge's position after these records.
  std::uint64_t position = 0;

  [[nodiscard]] bool has_room(std::size_t size) const {
    return used + size <= block_size && records.size() < records_per_block;
  }

  void copy(std::span<const Record> batch) {
    char* at = bytes.data() + used;
    for (const Record& record : batch) {
      char* const value = record::copy_bytes(at, record.key);
      char* const end = record::copy_bytes(value, record.value);
      records.push_back({{at, value}, {value, end}});
      at = end;
    }
    used = static_cast<std::size_t>(at - bytes.data());
  }
};

std::size_t size_of(std::span<const Record> batch) {
  std::size_t size = 0;
  for (const Record& record : batch) size += record.key.size() + record.value.size();
  return size;
}

class MergeAhead final : public MergedRecords {
 public:
  explicit MergeAhead(std::unique_ptr<MergedRecords> merged)
      : merged_(std::move(merged)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  std::span<const Record> next() override {
    if (unread_.empty() && !take_block()) return {};
    const auto batch = unread_.first(std::min(unread_.size(), RecordBatch::max_records));
    unread_ = unread_.subspan(batch.size());
    records_ += batch.size();
    return batch;
  }

  [[nodiscard]] std::uint64_t records() const override { return records_; }
  [[nodiscard]] std::uint64_t position() const override { return position_; }

 private:
  /// Gives back the block that has been read, and waits for the next. False at the end.
  bool take_block() {
    std::unique_lock lock(mutex_);
    returned_ = taken_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return taken_ < filled_ || has_ended_; });
    if (taken_ == filled_) {
      if (failure_) std::rethrow_exception(failure_);
      return false;
    }
    const Block& block = blocks_[taken_++ % block_count];
    unread_ = block.records;
    position_ = block.position;
    return true;
  }

  void run(const std::stop_token& stop) {
    std::exception_ptr failure;
    try {
      merge_all(stop);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    // After a cancelled wait, the next block may still be the caller's.
    if (!stop.stop_requested() && !filling().records.empty()) ++filled_;
    failure_ = std::move(failure);
    has_ended_ = true;
    changed_.notify_all();
  }

  void merge_all(const std::stop_token& stop) {
    for (auto batch = merged_->next(); !batch.empty(); batch = merged_->next()) {
      const std::size_t size = size_of(batch);
      if (!filling().has_room(size) && !filling().records.empty()) hand_over(block_count - 1, stop);
      if (size <= block_size) {
        filling().copy(batch);
      } else {
        // Large records are not copied, so the merge must wait until the caller has done with them.
        filling().records.assign(batch.begin(), batch.end());
        hand_over(0, stop);
      }
    }
    filling().position = merged_->position();
  }

  Block& filling() { return blocks_[filled_ % block_count]; }

  /// Hands the block over, and waits until the caller has at most `outstanding` blocks.
  void hand_over(std::size_t outstanding, const std::stop_token& stop) {
    const std::uint64_t position = filling().position = merged_->position();
    std::unique_lock lock(mutex_);
    ++filled_;
    changed_.notify_all();
    if (!changed_.wait(lock, stop, [&] { return filled_ - returned_ <= outstanding; })) throw os::Cancelled();
    Block& block = filling();
    block.used = 0;
    block.records.clear();
    block.position = position;
  }

  std::unique_ptr<MergedRecords> merged_;
  std::array<Block, block_count> blocks_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// How many blocks the thread has filled, and the caller has taken and given back.
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  std::size_t returned_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;

  /// Only the caller's thread uses these three.
  alignas(64) std::span<const Record> unread_;
  std::uint64_t records_ = 0;
  std::uint64_t position_ = 0;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<MergedRecords> merge_ahead(std::unique_ptr<MergedRecords> merged) {
  return std::make_unique<MergeAhead>(std::move(merged));
}

}  // namespace faro::task_runner
