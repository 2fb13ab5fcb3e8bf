#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "os/raw_buffer.hpp"
#include "os/releasing_copy.hpp"

namespace faro::task_runner {

/// Buffers bytes on their way to or from a pipe. It grows to hold a large record, shrinks after it, and never
/// zeroes its memory.
class ByteQueue {
 public:
  [[nodiscard]] std::string_view held() const { return {buffer_.data() + begin_, end_ - begin_}; }

  /// Room for `size` bytes after the held ones, with RawBuffer's padding after that. The call may move the
  /// held bytes.
  std::span<char> room(std::size_t size) {
    if (end_ + size > buffer_.size()) make_room(size);
    return {buffer_.data() + end_, size};
  }

  /// Adds the `size` bytes that the caller wrote to room().
  void added(std::size_t size) { end_ += size; }

  void append(std::string_view bytes) {
    std::ranges::copy(bytes, room(bytes.size()).data());
    added(bytes.size());
  }

  void drop(std::size_t size) {
    begin_ += size;
    if (begin_ == end_) begin_ = end_ = 0;
    if (size > os::large_data_size) move_to_buffer_of(held().size());
  }

 private:
  void make_room(std::size_t size) {
    const auto kept = held();
    if (kept.size() + size > buffer_.size())
      return move_to_buffer_of(std::max(kept.size() + size, buffer_.size() + buffer_.size() / 2));
    std::memmove(buffer_.data(), kept.data(), kept.size());
    end_ -= std::exchange(begin_, 0);
  }

  void move_to_buffer_of(std::size_t size) {
    os::RawBuffer other{size};
    os::releasing_copy(other.data(), held());
    buffer_ = std::move(other);
    end_ -= std::exchange(begin_, 0);
  }

  os::RawBuffer buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace faro::task_runner
