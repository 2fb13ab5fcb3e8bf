#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "faro/key_type.hpp"

namespace faro::task_runner {

/// What the sort moves for one record. From the high bits down: its partition, the first bits of its key, and
/// its offset.
using SortEntry = std::uint64_t;

/// Where the fields of a SortEntry lie, and how to reach a record from one.
struct EntryLayout {
  const char* records = nullptr;
  int partition_bits = 0;
  int offset_bits = 0;
  KeyOrder::Form form = KeyOrder::Form::opaque;

  [[nodiscard]] SortEntry offset_mask() const { return (SortEntry{1} << offset_bits) - 1; }
  [[nodiscard]] const char* address(SortEntry entry) const { return records + (entry & offset_mask()); }
  [[nodiscard]] SortEntry first_of(std::size_t partition) const {
    return partition << 1 << (63 - partition_bits);
  }
  [[nodiscard]] std::size_t partition(SortEntry entry) const { return entry >> 1 >> (63 - partition_bits); }
  /// Whether two entries differ only in their offsets.
  [[nodiscard]] bool ties(SortEntry left, SortEntry right) const { return (left ^ right) <= offset_mask(); }

  [[nodiscard]] Record record(SortEntry entry) const {
    const char* at = address(entry);
    const auto key_size = static_cast<std::size_t>(record::read_whole_vint(at));
    const auto value_size = static_cast<std::size_t>(record::read_whole_vint(at));
    return {{at, key_size}, {at + key_size, value_size}};
  }

  /// The byte-comparable form of the key, or for the opaque form the key as it is stored. Eight more bytes
  /// may be read after it.
  [[nodiscard, gnu::always_inline]] std::string_view key_bytes(SortEntry entry) const {
    const Record stored = record(entry);
    if (form == KeyOrder::Form::text) return record::text_payload(stored.key);
    if (form == KeyOrder::Form::opaque) return stored.key;
    const char* at = stored.value.data() + stored.value.size();
    const auto size = static_cast<std::size_t>(record::read_whole_vint(at));
    return {at, size};
  }
};

/// Holds a map's records until they are spilled, in the caller's memory. Records grow up from the start, in
/// IFile layout, each followed by its normalised key if it needs one. Their entries grow down from the end.
class SortBuffer {
 public:
  /// An offset is less than `max_size`, which must be at least the size of `memory`.
  SortBuffer(std::span<char> memory, std::size_t max_size, const KeyOrder& order, std::size_t partitions);

  /// Adds records of a RecordBatch until one does not fit, and returns how many did.
  std::size_t add(std::span<const Record> records, const std::int32_t* partitions);
  /// Moves all records of `other`, which is no larger and has the same layout, into this empty buffer.
  void take_from(SortBuffer& other);
  void clear();

  [[nodiscard]] bool empty() const { return entries_ == end_; }
  /// The most recently added entry comes first.
  [[nodiscard]] std::span<SortEntry> entries() const { return {entries_, end_}; }
  [[nodiscard]] const EntryLayout& layout() const { return layout_; }
  [[nodiscard]] const KeyOrder& order() const { return order_; }
  [[nodiscard]] char* records() const { return start_; }

 private:
  template <KeyOrder::Form form>
  std::size_t add_as(std::span<const Record> records, const std::int32_t* partitions);
  /// Stops using key prefixes until the buffer is cleared, because a key could not be normalised.
  void become_opaque();

  const KeyOrder& order_;
  EntryLayout layout_;
  char* start_;
  char* free_;
  SortEntry* end_;
  SortEntry* entries_;
  std::string normalised_;
};

}  // namespace faro::task_runner
