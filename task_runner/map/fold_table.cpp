#include "task_runner/map/fold_table.hpp"

#include <cstring>

#include "os/random.hpp"

namespace faro::task_runner {
namespace {

using index_format::Record;
using index_format::RecordBatch;
using Chunk = std::array<std::uint64_t, 2>;

constexpr std::size_t chunk_size = sizeof(Chunk);
constexpr std::size_t first_size = 4096;

Chunk load(const void* bytes) {
  Chunk chunk;
  std::memcpy(chunk.data(), bytes, chunk_size);
  return chunk;
}

/// Keeps the first `size` bytes of a chunk, which is at most all of them.
Chunk first_bytes(Chunk chunk, std::size_t size) {
  static constexpr std::array<std::uint64_t, 4> ones_then_zeros{~std::uint64_t{0}, ~std::uint64_t{0}, 0, 0};
  const Chunk mask = load(reinterpret_cast<const char*>(ones_then_zeros.data()) + chunk_size - size);
  return {chunk[0] & mask[0], chunk[1] & mask[1]};
}

std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// Where the value of the stored record starts, if it has this key. Else null.
[[gnu::always_inline]] inline char* value_if_same(char* stored, std::string_view key) {
  if (key.size() <= chunk_size) [[likely]] {
    const Chunk left = load(stored + 2);
    const Chunk right = load(key.data());
    const Chunk difference = first_bytes({left[0] ^ right[0], left[1] ^ right[1]}, key.size());
    const bool same =
        (difference[0] | difference[1] | (static_cast<std::uint8_t>(*stored) ^ key.size())) == 0;
    return same ? stored + 2 + key.size() : nullptr;
  }
  const char* lengths = stored;
  const auto size = static_cast<std::size_t>(index_format::read_whole_vint(lengths));
  stored += lengths - stored + 1;
  return std::string_view(stored, size) == key ? stored + size : nullptr;
}

}  // namespace

FoldTable::FoldTable(SortBuffer& buffer, std::span<char> memory, BatchFold fold)
    : buffer_(buffer),
      fold_(std::move(fold)),
      slots_(reinterpret_cast<Slot*>(memory.data()), memory.size() / sizeof(Slot)),
      offset_mask_(static_cast<Slot>(buffer.layout().offset_mask())),
      // Secret seeds, so that no input can be made to collide.
      seeds_(load(os::random_bytes(chunk_size).data())) {
  rebuild(std::min(first_size, slots_.size()));
}

[[gnu::always_inline]] inline std::uint64_t FoldTable::hash(std::string_view key) const {
  std::uint64_t state = seeds_[1];
  for (; key.size() > chunk_size; key.remove_prefix(chunk_size)) {
    const Chunk chunk = load(key.data());
    state = mix(chunk[0] ^ seeds_[0], chunk[1] ^ state);
  }
  const Chunk last = first_bytes(load(key.data()), key.size());
  // One product alone clusters keys that count up, for some seeds.
  return mix(last[0] ^ seeds_[0], last[1] ^ (state + key.size())) * 0x9e3779b97f4a7c15;
}

FoldTable::Slot FoldTable::slot_for(std::uint64_t hash, SortEntry entry) const {
  return (static_cast<Slot>(hash) & ~offset_mask_) | ((static_cast<Slot>(entry) & offset_mask_) + 1);
}

[[gnu::always_inline]] inline char* FoldTable::find(std::string_view key, std::uint64_t hash,
                                                    std::size_t& index) const {
  for (;; index = index + 1 == size_ ? 0 : index + 1) {
    const Slot slot = slots_[index];
    if (slot == 0) return nullptr;
    if ((slot ^ static_cast<Slot>(hash)) > offset_mask_) continue;
    if (char* const value = value_if_same(buffer_.records() + (slot & offset_mask_) - 1, key)) [[likely]]
      return value;
  }
}

std::size_t FoldTable::add(std::span<const Record> records) {
  // A sparse index nearly always hits at the first probe, which the processor can predict.
  const std::size_t keys = buffer_.entries().size() + records.size();
  if (keys > size_ / 3 && size_ < slots_.size()) rebuild(std::min(4 * size_, slots_.size()));
  if (keys > size_ / 4 * 3) return 0;

  // A record's slot is fetched two strides before its turn, and the record in that slot one stride before.
  constexpr std::size_t stride = 16;
  std::array<std::uint64_t, RecordBatch::max_records> hashes;
  const auto fetch_slot = [&](std::size_t i) __attribute__((always_inline)) {
    if (i >= records.size()) return;
    hashes[i] = hash(records[i].key);
    __builtin_prefetch(&slots_[home(hashes[i])]);
  };
  const auto fetch_record = [&](std::size_t i) __attribute__((always_inline)) {
    if (i >= records.size()) return;
    const char* const after_first_byte = buffer_.records() + (slots_[home(hashes[i])] & offset_mask_);
    __builtin_prefetch(after_first_byte - 1);
    __builtin_prefetch(after_first_byte + chunk_size + 4);
  };
  for (std::size_t i = 0; i < 2 * stride; ++i) fetch_slot(i);
  for (std::size_t i = 0; i < stride; ++i) fetch_record(i);

  std::array<char*, RecordBatch::max_records> totals;
  std::array<const char*, RecordBatch::max_records> values;
  std::size_t found = 0;
  std::size_t done = 0;
  for (; done < records.size(); ++done) {
    fetch_slot(done + 2 * stride);
    fetch_record(done + stride);
    std::size_t index = home(hashes[done]);
    if (char* const total = find(records[done].key, hashes[done], index)) [[likely]] {
      totals[found] = total;
      values[found++] = records[done].value.data();
      continue;
    }
    constexpr std::int32_t partition = 0;
    if (buffer_.add(records.subspan(done, 1), &partition) == 0) break;
    slots_[index] = slot_for(hashes[done], buffer_.entries().front());
  }
  fold_.apply({totals.data(), found}, {values.data(), found});
  return done;
}

void FoldTable::rebuild(std::size_t size) {
  size_ = size;
  std::ranges::fill(slots_.first(size), 0);
  // The oldest first, so that frequent keys get their own slots.
  const std::span<const SortEntry> entries = buffer_.entries();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const std::uint64_t key_hash = hash(buffer_.layout().record(*entry).key);
    std::size_t index = home(key_hash);
    while (slots_[index] != 0) index = index + 1 == size_ ? 0 : index + 1;
    slots_[index] = slot_for(key_hash, *entry);
  }
}

}  // namespace faro::task_runner
