#pragma once

#include <optional>
#include <string_view>

#include "os/error.hpp"
#include "record/typed_bytes.hpp"
#include "task_runner/streaming/batch_writer.hpp"
#include "task_runner/streaming/protocol.hpp"

namespace faro::task_runner {

/// A command's output is not in its protocol, or has a record past the size limit.
class BadOutput : public os::CorruptData {
 public:
  using CorruptData::CorruptData;
};

/// Parses a command's output into records, wherever the pipe's reads cut it. No byte is searched twice.
class RecordDecoder {
 public:
  RecordDecoder(DecoderOptions options, RecordSink& sink) : options_(std::move(options)), records_(sink) {}

  /// Parses the whole records at the front of `bytes`, and returns their size. Pass the unparsed rest to the
  /// next call, followed by new bytes. The bytes of a large record are lost, as in os::releasing_copy().
  std::size_t decode(std::string_view bytes);
  /// Takes the rest once the output has ended, and passes on every record.
  void finish(std::string_view rest);

 private:
  std::size_t decode_lines(std::string_view bytes);
  void add_line(std::string_view line);
  void add_long_line(std::string_view line);
  void add_large(const Record& prefixes, const Record& payloads);
  std::size_t decode_fields(std::string_view bytes);
  /// The size of the binary key or value at the front of `bytes`, if it is all there.
  std::optional<std::size_t> measure(std::string_view bytes);

  DecoderOptions options_;
  BatchWriter records_;
  /// How much of an unfinished line has been searched.
  std::size_t searched_ = 0;
  /// The last line ended in CR, so an LF that comes next belongs to it.
  bool after_return_ = false;
  /// The size of a binary key whose value is unfinished.
  std::optional<std::size_t> key_size_;
  record::TypedValueScanner scanner_;
};

}  // namespace faro::task_runner
