#include "storage/write_behind.hpp"

#include <array>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace faro::storage {
namespace {

constexpr std::size_t block_size = std::size_t{256} << 10;
constexpr std::size_t block_count = 4;

class WriteBehind final : public ByteSink {
 public:
  explicit WriteBehind(std::unique_ptr<ByteSink> file) : file_(std::move(file)) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, block_size - filling().size());
      filling() += part;
      bytes.remove_prefix(part.size());
      if (filling().size() == block_size) hand_over();
    }
  }

  void close() override {
    await_at_most(0);
    if (!filling().empty()) file_->write(std::exchange(filling(), {}));
    file_->close();
  }

 private:
  std::string& filling() { return blocks_[filled_ % block_count]; }

  void hand_over() {
    if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    {
      const std::scoped_lock lock(mutex_);
      if (failure_) std::rethrow_exception(failure_);
      ++filled_;
    }
    changed_.notify_all();
    await_at_most(block_count - 1);
    filling().clear();
  }

  void await_at_most(std::size_t unwritten) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return filled_ - written_ <= unwritten || failure_; });
    if (failure_) std::rethrow_exception(failure_);
  }

  void run(const std::stop_token& stop) try {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return written_ < filled_; }) && !stop.stop_requested()) {
      const std::string& block = blocks_[written_ % block_count];
      lock.unlock();
      file_->write(block);
      lock.lock();
      ++written_;
      changed_.notify_all();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }

  std::unique_ptr<ByteSink> file_;
  std::array<std::string, block_count> blocks_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// How many blocks the caller has filled, and the thread has written.
  std::size_t filled_ = 0;
  std::size_t written_ = 0;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<ByteSink> write_behind(std::unique_ptr<ByteSink> file) {
  return std::make_unique<WriteBehind>(std::move(file));
}

}  // namespace faro::storage
