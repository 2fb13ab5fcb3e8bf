#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include "codec/codec.hpp"
#include "faro/byte_stream.hpp"
#include "faro/key_type.hpp"
#include "faro/record.hpp"

/// Hadoop's SequenceFile, version 6.
namespace faro::task_runner {

/// What one codec stream holds: nothing, one value, or one column of a block of records.
enum class SequenceCompression { none, record, block };

struct SequenceFileHeader {
  std::string key_class;
  std::string value_class;
  SequenceCompression compression = SequenceCompression::none;
  /// Null if and only if there is no compression.
  std::shared_ptr<const codec::Codec> codec = {};
};

inline constexpr std::string_view sequence_file_magic = "SEQ\x06";
/// A sync marker is this escape, followed by `sequence_sync_size` bytes that are chosen for each file.
inline constexpr std::string_view sequence_sync_escape = "\xff\xff\xff\xff";
inline constexpr std::size_t sequence_sync_size = 16;

/// Reads the records of one split. Damage, a file that is cut short included, is CorruptData.
class SequenceFileReader {
 public:
  /// Reads the header. The split runs from the first sync marker at or after `start` to the first at or after
  /// `start + length`. `file` must outlive the reader; `codecs` need not.
  SequenceFileReader(const RandomAccessSource& file, const codec::CodecOptions& codecs,
                     std::uint64_t start = 0,
                     std::uint64_t length = std::numeric_limits<std::int64_t>::max());
  ~SequenceFileReader();

  [[nodiscard]] const SequenceFileHeader& header() const;
  /// The types that the header names. BadSettings, which names the file, if faro does not have one of them.
  [[nodiscard]] RecordTypes types() const;
  /// False at the end. The view lives until the next call. Fields of a type that faro has are checked to be
  /// whole values.
  bool next(Record& record);
  /// The offset in the file of the first byte that has not been decoded.
  [[nodiscard]] std::uint64_t position() const;
  /// The offset of the record that next() gave last, or of the compressed block that holds it.
  [[nodiscard]] std::uint64_t record_start() const;

 private:
  class Body;

  std::unique_ptr<Body> body_;
};

/// Writes a whole file, in large pieces.
class SequenceFileWriter final : public RecordSink {
 public:
  /// `block_size` is io.seqfile.compress.blocksize: a block ends once its keys and values reach it.
  SequenceFileWriter(ByteSink& out, SequenceFileHeader header, std::size_t block_size = 1000000);
  ~SequenceFileWriter() override;

  void append(const Record& record);
  void write(const RecordBatch& batch) override;
  /// Writes out what is buffered. Leaves `out` open.
  void close();

 private:
  class Body;

  std::unique_ptr<Body> body_;
};

}  // namespace faro::task_runner
