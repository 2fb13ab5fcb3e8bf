#include "yarn/jni/frames.hpp"

#include <cstring>
#include <utility>

#include "os/error.hpp"
#include "os/releasing_copy.hpp"

namespace faro::yarn {
namespace {

struct FrameHeader {
  std::int32_t partition = 0;
  std::uint32_t key_size = 0;
  std::uint32_t value_size = 0;
};

constexpr std::int32_t piece_mark = -1;
constexpr std::size_t usual_size = std::size_t{64} << 10;
/// A Java array holds a little less than 2 GiB.
constexpr std::size_t largest_frame = record::max_field_size - 8;

std::string_view take(std::string_view& frames, std::size_t size) {
  if (size > frames.size()) throw os::CorruptData("a batch of records from Java is cut short");
  const std::string_view taken = frames.substr(0, size);
  frames.remove_prefix(size);
  return taken;
}

}  // namespace

void FrameDecoder::decode(std::string_view frames) {
  batch_.clear();
  const bool is_lone_header = frames.size() == sizeof(FrameHeader);
  while (!frames.empty()) {
    FrameHeader header;
    std::memcpy(&header, take(frames, sizeof header).data(), sizeof header);
    if (header.partition == piece_mark) [[unlikely]] {
      add_piece(header.key_size, take(frames, header.value_size));
      continue;
    }
    const std::size_t size = std::size_t{header.key_size} + header.value_size;
    if (is_lone_header && size == pieces_size_ && size > 0)
      return pass_on_pieces(header.partition, header.key_size);
    const std::string_view record = take(frames, size);
    if (!batch_.has_room(record.size())) pass_on();
    partitions_[batch_.records().size()] = header.partition;
    record::copy_bytes(batch_.add(header.key_size, header.value_size), record);
  }
  if (!batch_.empty()) pass_on();
}

void FrameDecoder::add_piece(std::size_t offset, std::string_view piece) {
  // Earlier pieces are left over if a serialiser threw in the middle of a record.
  if (offset != 0 && offset != pieces_size_)
    throw os::CorruptData("a piece of a record from Java is missing");
  pieces_size_ = offset + piece.size();
  if (pieces_size_ > pieces_.size()) {
    os::RawBuffer larger(2 * pieces_size_);
    os::releasing_copy(larger.data(), {pieces_.data(), offset});
    pieces_ = std::move(larger);
  }
  piece.copy(pieces_.data() + offset, piece.size());
}

void FrameDecoder::pass_on_pieces(std::int32_t partition, std::size_t key_size) {
  const std::size_t size = std::exchange(pieces_size_, 0);
  partitions_[0] = partition;
  os::releasing_copy(batch_.add(key_size, size - key_size), {pieces_.data(), size});
  pass_on();
  if (size <= os::large_data_size) return;
  pieces_ = {};
  batch_ = {};
}

void FrameDecoder::pass_on() {
  consumer_(batch_, std::span(partitions_).first(batch_.records().size()));
  batch_.clear();
}

std::span<char> FrameEncoder::next() {
  // A large record's copy would otherwise stay resident until the task ends.
  if (frames_.size() > os::large_data_size) std::string().swap(frames_);
  std::size_t used = 0;
  for (;; waiting_ = waiting_.subspan(1)) {
    if (waiting_.empty()) waiting_ = source_.next();
    if (waiting_.empty()) break;
    const auto& [key, value] = waiting_.front();
    const std::size_t size = sizeof(FrameHeader) + key.size() + value.size();
    if (used != 0 && used + size > usual_size) break;
    if (size > largest_frame) throw os::Error("a record is larger than the 2 GiB that Java can take");
    if (frames_.size() < used + size) frames_.resize(std::max(size, usual_size));

    const FrameHeader header{.key_size = static_cast<std::uint32_t>(key.size()),
                             .value_size = static_cast<std::uint32_t>(value.size())};
    std::memcpy(&frames_[used], &header, sizeof header);
    record::copy_bytes(record::copy_bytes(&frames_[used + sizeof header], key), value);
    used += size;
  }
  return {frames_.data(), used};
}

}  // namespace faro::yarn
