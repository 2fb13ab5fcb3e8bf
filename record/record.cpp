#include "faro/record.hpp"

#include <fmt/core.h>

#include "os/error.hpp"

namespace faro {

void RecordBatch::allocate(std::size_t capacity) {
  bytes_ = std::make_unique<char[]>(capacity + padding);  // NOLINT(modernize-avoid-c-arrays)
  capacity_ = capacity;
}

void RecordBatch::grow(std::size_t key_size, std::size_t value_size) {
  if (const std::size_t larger = std::max(key_size, value_size); larger > record::max_field_size) {
    throw os::CorruptData(
        fmt::format("a key or value of {} bytes is over the limit of {}", larger, record::max_field_size));
  }
  if (key_size + value_size <= capacity_) return;
  bytes_.reset();
  // Not zeroed, so that its pages take memory only as the record is written.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  bytes_ = std::make_unique_for_overwrite<char[]>(key_size + value_size + padding);
  capacity_ = key_size + value_size;
}

void RecordSink::write_views(std::span<const Record> records) {
  if (!copies_) copies_ = std::make_unique<RecordBatch>();
  while (!records.empty()) {
    copies_->clear();
    for (; !records.empty() && copies_->has_room(records[0].key.size() + records[0].value.size());
         records = records.subspan(1)) {
      copies_->add(records[0]);
    }
    write(*copies_);
  }
}

}  // namespace faro
