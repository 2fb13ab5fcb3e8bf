#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "task_runner/map/collector.hpp"
#include "task_runner/map/sort_buffer.hpp"

namespace faro::task_runner {

/// A hash index over a sort buffer, which lets a record be folded into an earlier one with the same key
/// bytes. So the buffer holds each key once, and the frequent keys, which come early, lie close together.
class FoldTable {
 public:
  /// The largest value that it folds: its length must take one byte.
  static constexpr std::size_t max_value_size = 127;

  /// `memory` is for the index, which touches no more of it than the keys need.
  FoldTable(SortBuffer& buffer, std::span<char> memory, BatchFold fold);

  /// Folds or adds records of a RecordBatch until one does not fit, and returns how many did. They are all
  /// put in partition 0.
  std::size_t add(std::span<const index_format::Record> records);
  /// Call it when the buffer has been cleared.
  void clear() { rebuild(size_); }

 private:
  /// Zero if empty. Else one more than the record's offset, under as many bits of its hash as there is room
  /// for.
  using Slot = std::uint32_t;

  [[nodiscard]] std::uint64_t hash(std::string_view key) const;
  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return (hash >> 32) * size_ >> 32; }
  [[nodiscard]] Slot slot_for(std::uint64_t hash, SortEntry entry) const;
  /// The value of the record that has this key. Null, with `index` at a free slot, if there is none.
  char* find(std::string_view key, std::uint64_t hash, std::size_t& index) const;
  void rebuild(std::size_t size);

  SortBuffer& buffer_;
  BatchFold fold_;
  std::span<Slot> slots_;
  std::size_t size_ = 0;
  Slot offset_mask_;
  std::array<std::uint64_t, 2> seeds_{};
};

}  // namespace faro::task_runner
