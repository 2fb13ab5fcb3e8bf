#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>

#include "faro/record.hpp"
#include "os/raw_buffer.hpp"

// Records as they cross JNI. A frame is the partition and the lengths of key and value, as 32-bit numbers in
// the machine's byte order, and then the key and the value. The Java side is in RecordOutput and RecordInput.
//
// Java sends a large record in pieces. A piece is a frame with the partition -1, its offset in the record in
// place of the key's length, and no key. The record's own header follows, in a batch by itself.

namespace faro::yarn {

/// Turns frames into the engine's batches.
class FrameDecoder {
 public:
  using Consumer = std::function<void(const RecordBatch&, std::span<const std::int32_t> partitions)>;

  explicit FrameDecoder(Consumer consumer) : consumer_(std::move(consumer)) {}

  /// Passes on every record. Throws CorruptData unless the frames are whole.
  void decode(std::string_view frames);

 private:
  void add_piece(std::size_t offset, std::string_view piece);
  void pass_on_pieces(std::int32_t partition, std::size_t key_size);
  void pass_on();

  Consumer consumer_;
  RecordBatch batch_;
  std::array<std::int32_t, RecordBatch::max_records> partitions_{};
  os::RawBuffer pieces_;
  std::size_t pieces_size_ = 0;
};

/// Turns the engine's records into frames.
class FrameEncoder {
 public:
  explicit FrameEncoder(RecordSource& source) : source_(source) {}

  /// About 64 KiB of frames, valid until the next call. Empty at the end.
  std::span<char> next();

 private:
  RecordSource& source_;
  std::span<const Record> waiting_;
  std::string frames_;
};

}  // namespace faro::yarn
