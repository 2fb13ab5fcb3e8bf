#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faro/detail/vint.hpp"
#include "faro/record.hpp"

// The form in which records are stored for a stage's child process, and sent to it and back. A frame is three
// vints (a tag, the key's size, the value's size), the key and the value.

namespace faro::task_runner {

struct Frame {
  /// Not 0 if the record starts an item, which is what can be skipped: a map's record, or a reduce's group.
  std::uint64_t tag = 0;
  Record record;
};

/// Gathers frames in a buffer that grows as needed.
class FrameWriter {
 public:
  /// A piece of this size fits in a socket's buffer, and in the processor's cache.
  static constexpr std::size_t piece_size = std::size_t{64} << 10;

  void add(Frame frame) {
    const std::size_t most = 3 * record::max_vint_size + frame.record.key.size() + frame.record.value.size();
    if (size_ + most > bytes_.size()) [[unlikely]]
      bytes_.resize(size_ + most + piece_size);
    char* at = record::write_vint(&bytes_[size_], static_cast<std::int64_t>(frame.tag));
    at = record::write_vint(at, std::ssize(frame.record.key));
    at = record::write_vint(at, std::ssize(frame.record.value));
    size_ = static_cast<std::size_t>(record::copy_record(at, frame.record) - bytes_.data());
  }

  [[nodiscard]] bool is_full() const { return size_ >= piece_size; }
  [[nodiscard]] std::string_view frames() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
};

/// Removes the first of `frames`, which must be whole.
inline Frame take_frame(std::string_view& frames) {
  const char* at = frames.data();
  const auto tag = static_cast<std::uint64_t>(record::read_whole_vint(at));
  const auto key_size = static_cast<std::size_t>(record::read_whole_vint(at));
  const auto value_size = static_cast<std::size_t>(record::read_whole_vint(at));
  frames.remove_prefix(static_cast<std::size_t>(at - frames.data()) + key_size + value_size);
  return {tag, {{at, key_size}, {at + key_size, value_size}}};
}

/// Removes up to a batch of records from `frames`, and returns them. They are kept in `room`.
inline std::span<const Record> take_batch(std::string_view& frames, std::vector<Record>& room) {
  room.resize(RecordBatch::max_records);
  std::size_t count = 0;
  while (!frames.empty() && count < RecordBatch::max_records) room[count++] = take_frame(frames).record;
  return {room.data(), count};
}

}  // namespace faro::task_runner
