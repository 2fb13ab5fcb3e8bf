#include <fmt/core.h>

#include <array>
#include <optional>

#include "faro/detail/big_endian.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/memory_stream.hpp"
#include "record/writables.hpp"
#include "task_runner/formats/buffered_source.hpp"
#include "task_runner/formats/sequence_file.hpp"

namespace faro::task_runner {
namespace {

constexpr std::size_t file_buffer_size = std::size_t{256} << 10;
constexpr std::size_t longest_class_name = 65535;

/// What one codec stream holds: a value, or a column of a block.
class Column {
 public:
  void open(const codec::Codec& codec, std::string_view compressed, std::string name) {
    decoder_.reset();
    stored_ = compressed;
    source_ = os::MemorySource(stored_);
    if (!compressed.empty()) decoder_ = codec.decompress(source_, std::move(name));
    decoded.open(decoder_ ? *decoder_ : source_);
  }

  BufferedSource decoded{file_buffer_size};

 private:
  std::string stored_;
  os::MemorySource source_{{}};
  std::unique_ptr<os::ByteSource> decoder_;
};

}  // namespace

class SequenceFileReader::Body {
 public:
  Body(const RandomAccessSource& file, const codec::CodecOptions& codecs, std::uint64_t start,
       std::uint64_t length)
      : file_(file), size_(file.size()), end_(start + length) {
    seek(0);
    read_header(codecs);
    types_ = {&record::type_or_opaque(header_.key_class), &record::type_or_opaque(header_.value_class)};
    if (start > position()) find_sync(start);
    ended_ = position() >= end_;
  }

  bool next(Record& record) {
    const bool in_blocks = header_.compression == SequenceCompression::block;
    ended_ = ended_ || !(in_blocks ? next_of_block(record) : next_single(record));
    if (ended_) return false;
    if (!types_.key->is_whole(record.key)) fail(fmt::format("a key is not a whole {}", header_.key_class));
    if (!types_.value->is_whole(record.value))
      fail(fmt::format("a value is not a whole {}", header_.value_class));
    return true;
  }

  [[nodiscard]] RecordTypes known_types() const {
    if (types_.key != &record::opaque_type && types_.value != &record::opaque_type) return types_;
    throw os::BadSettings(fmt::format(
        "{} holds {}, a type that faro does not have", os::printable(file_.name()),
        os::printable(types_.key == &record::opaque_type ? header_.key_class : header_.value_class)));
  }
  [[nodiscard]] const SequenceFileHeader& header() const { return header_; }
  [[nodiscard]] std::uint64_t position() const { return origin_ + in_.taken(); }
  [[nodiscard]] std::uint64_t record_start() const { return record_start_; }

 private:
  void read_header(const codec::CodecOptions& codecs) {
    const std::string_view magic = in_.peek(sequence_file_magic.size());
    if (!magic.starts_with("SEQ")) fail("this is not a SequenceFile: it does not start with SEQ");
    if (const auto version = static_cast<std::uint8_t>(take(sequence_file_magic.size()).back()); version != 6)
      fail(fmt::format("this is a SequenceFile of version {}, and faro reads version 6", version));
    header_.key_class = take_text(longest_class_name);
    header_.value_class = take_text(longest_class_name);
    const bool compressed = take(1).front() != 0;
    const bool in_blocks = take(1).front() != 0;
    if (in_blocks && !compressed) fail("the header asks for compressed blocks, but names no codec");
    if (compressed) {
      header_.compression = in_blocks ? SequenceCompression::block : SequenceCompression::record;
      const std::string_view name = take_text(longest_class_name);
      header_.codec = codec::find_codec(name, codecs);
      if (!header_.codec) {
        throw os::BadSettings(fmt::format("{} is compressed with {}, a codec that faro does not have",
                                          os::printable(file_.name()), os::printable(name)));
      }
    }
    for (std::size_t texts = 2 * checked_length(take_int()); texts > 0; --texts)
      take_text(record::max_field_size);
    sync_mark_.append(take(sequence_sync_size));
  }

  /// Moves to the first sync marker at or after `offset`, or to the end.
  void find_sync(std::uint64_t offset) {
    seek(std::min(offset, size_));
    while (position() < end_) {
      const std::string_view bytes = in_.peek(sync_mark_.size());
      if (bytes.size() < sync_mark_.size()) return seek(size_);
      const std::size_t found = bytes.find(sync_mark_);
      take(std::min(found, bytes.size() - sync_mark_.size() + 1));
      if (found != std::string_view::npos) return;
    }
  }

  /// Consumes a sync marker. False if the marker belongs to the next split.
  bool pass_sync() {
    const bool is_ours = position() < end_;
    if (take(sync_mark_.size()) != sync_mark_) fail("a sync mark is damaged");
    return is_ours;
  }

  bool next_single(Record& record) {
    while (in_.peek(sequence_sync_escape.size()).starts_with(sequence_sync_escape)) {
      if (!pass_sync()) return false;
    }
    if (in_.at_end()) return false;
    record_start_ = position();
    const std::size_t size = checked_length(take_int());
    const std::size_t key_size = checked_length(take_int());
    if (key_size > size) fail("a key is longer than its record");
    const std::string_view bytes = take(size);
    record = {bytes.substr(0, key_size), bytes.substr(key_size)};
    if (header_.compression == SequenceCompression::record) {
      open(values_, record.value);
      record.value = values_.decoded.peek(record::max_field_size + 1);
      checked_length(std::ssize(record.value));
    }
    return true;
  }

  bool next_of_block(Record& record) {
    const std::array columns{&key_lengths_, &keys_, &value_lengths_, &values_};
    while (left_in_block_ == 0) {
      // Reading a stream to its end also checks its checksum.
      for (Column* column : columns) {
        if (!column->decoded.at_end()) fail("a block holds more than its records");
      }
      record_start_ = position();
      if (in_.at_end() || !pass_sync()) return false;
      left_in_block_ = take_length(in_);
      for (Column* column : columns) open(*column, take(take_length(in_)));
    }
    --left_in_block_;
    record = {present(keys_.decoded.take(take_length(key_lengths_.decoded))),
              present(values_.decoded.take(take_length(value_lengths_.decoded)))};
    return true;
  }

  /// `compressed` must be the bytes that were just taken, so that messages give the right offset.
  void open(Column& column, std::string_view compressed) {
    column.open(*header_.codec, compressed,
                fmt::format("{}, stream at {}", file_.name(), position() - compressed.size()));
  }

  void seek(std::uint64_t offset) {
    origin_ = offset;
    in_.open(rest_.emplace(file_, offset, size_ - offset));
  }

  std::string_view take(std::size_t size) {
    return present(size <= size_ - position() ? in_.take(size) : std::nullopt);
  }
  std::int32_t take_int() { return os::load_big_endian<std::int32_t>(take(4).data()); }
  std::size_t take_length(BufferedSource& from) { return checked_length(present(from.take_vint())); }
  std::string_view take_text(std::size_t limit) {
    return take(checked_length(present(in_.take_vint()), limit));
  }

  std::size_t checked_length(std::int64_t length, std::size_t limit = record::max_field_size) const {
    if (static_cast<std::uint64_t>(length) > limit)
      fail(fmt::format("a length is {}, but must be from 0 to the limit of {}", length, limit));
    return static_cast<std::size_t>(length);
  }

  template <class Value>
  Value present(std::optional<Value> value) const {
    if (!value) fail("the SequenceFile is cut short, or a length in it is damaged");
    return *value;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw os::CorruptData(file_.name(), position(), cause);
  }

  const RandomAccessSource& file_;
  std::uint64_t size_;
  std::uint64_t end_;
  std::uint64_t origin_ = 0;
  std::optional<os::RangeSource> rest_;
  BufferedSource in_{file_buffer_size};
  SequenceFileHeader header_;
  RecordTypes types_;
  std::string sync_mark_{sequence_sync_escape};
  Column key_lengths_;
  Column keys_;
  Column value_lengths_;
  Column values_;
  std::size_t left_in_block_ = 0;
  std::uint64_t record_start_ = 0;
  bool ended_ = false;
};

SequenceFileReader::SequenceFileReader(const RandomAccessSource& file, const codec::CodecOptions& codecs,
                                       std::uint64_t start, std::uint64_t length)
    : body_(std::make_unique<Body>(file, codecs, start, length)) {}

SequenceFileReader::~SequenceFileReader() = default;

const SequenceFileHeader& SequenceFileReader::header() const { return body_->header(); }

RecordTypes SequenceFileReader::types() const { return body_->known_types(); }

bool SequenceFileReader::next(Record& record) { return body_->next(record); }

std::uint64_t SequenceFileReader::position() const { return body_->position(); }

std::uint64_t SequenceFileReader::record_start() const { return body_->record_start(); }

}  // namespace faro::task_runner
