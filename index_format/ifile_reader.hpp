#pragma once

#include <memory>
#include <string>
#include <vector>

#include "faro/detail/hadoop_types.hpp"
#include "faro/key_type.hpp"
#include "faro/record.hpp"
#include "index_format/segment.hpp"

namespace faro::index_format {

/// Cuts one segment's raw bytes into records, each checked to be whole values of its types.
///
///     do { while (reader.try_next(record)) use(record); } while (reader.refill());
class IFileReader {
 public:
  /// Reads raw bytes in memory, including the end marker. The caller keeps them alive.
  IFileReader(std::string_view raw, RecordTypes types, std::string name);
  /// Reads a stored segment through a buffer of `buffer_size` bytes, which grows to hold one record. Readers
  /// may share a file. Unless `name` is given, messages name the file and the offset.
  IFileReader(std::shared_ptr<const RandomAccessSource> file, const IndexRecord& place,
              const SegmentFormat& format, RecordTypes types, std::size_t buffer_size, std::string name = {});
  IFileReader(IFileReader&&) noexcept;
  IFileReader& operator=(IFileReader&&) noexcept;
  ~IFileReader();

  /// False when the buffer holds no whole record. The view lives until refill().
  bool try_next(Record& record) {
    // Nearly every record has two one-byte lengths.
    if (end_ - at_ >= 2 && static_cast<std::int8_t>(at_[0] | at_[1]) >= 0) [[likely]] {
      const std::size_t key_size = static_cast<std::uint8_t>(at_[0]);
      const std::size_t value_size = static_cast<std::uint8_t>(at_[1]);
      if (2 + key_size + value_size > static_cast<std::size_t>(end_ - at_)) return false;
      record = {{at_ + 2, key_size}, {at_ + 2 + key_size, value_size}};
      if (!is_whole(*types_.key, record.key) || !is_whole(*types_.value, record.value)) refuse(record);
      at_ += 2 + key_size + value_size;
      return true;
    }
    return try_next_long(record);
  }

  /// Call when try_next() returned false. Invalidates all views. Returns false at the end marker, once the
  /// segment's checksum and lengths have been verified.
  bool refill();

  /// For a merge, which would otherwise hold a whole record of every input. It is try_next() and refill() in
  /// one, but of a record with a large value it may read only the key. False at the end marker.
  bool next_or_key(Record& record);
  /// Whether next_or_key() left the value unread. Until read_value(), try_next() then returns false.
  static bool lacks_value(const Record& record) { return record.value.data() == nullptr; }
  /// Reads the whole of such a record. Invalidates all views.
  void read_value(Record& record);

  /// The end of the buffer that views point into. Bytes up to it may be read.
  [[nodiscard]] const char* buffer_end() const { return end_; }

  /// How many raw bytes have been consumed.
  [[nodiscard]] std::uint64_t position() const;

 private:
  struct Stream;

  /// WritableType::is_whole() with an inline fast path for Text. Only for fields under 128 bytes.
  static bool is_whole(const WritableType& type, std::string_view field) {
    if (&type == &record::text_type && !field.empty() &&
        static_cast<std::uint8_t>(field[0]) == field.size() - 1)
      return true;
    return type.is_whole(field);
  }
  bool try_next_long(Record& record);
  /// As refill(), but it may stop once the buffer holds `enough` bytes.
  bool refill_up_to(std::size_t enough);
  [[noreturn]] void refuse(const Record& record) const;
  [[noreturn]] void fail(std::string_view cause) const;

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  RecordTypes types_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace faro::index_format
