#pragma once

#include <deque>
#include <span>
#include <string>

#include "task_runner/streaming/byte_queue.hpp"
#include "task_runner/streaming/protocol.hpp"

namespace faro::task_runner {

/// Turns records into what a command reads.
class RecordEncoder {
 public:
  RecordEncoder(EncoderOptions options, RecordTypes types);

  void encode(std::span<const Record> records, ByteQueue& out);

  /// As encode(), except that large records are not copied whole. They are left for add_part(), and must stay
  /// valid until that has returned false.
  void encode_in_parts(std::span<const Record> records, ByteQueue& out);
  /// Appends the next part of what encode_in_parts() has left. False if nothing is left.
  bool add_part(ByteQueue& out);

 private:
  void encode_texts(std::span<const Record> records, ByteQueue& out);
  void encode_any(const Record& record);

  EncoderOptions options_;
  RecordTypes types_;
  bool sends_key_;
  bool sends_value_;
  std::string encoded_;
  /// What is left for add_part().
  std::deque<std::string_view> pieces_;
};

}  // namespace faro::task_runner
