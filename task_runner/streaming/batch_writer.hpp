#pragma once

#include <string_view>

#include "faro/formats.hpp"

namespace faro::task_runner {

/// Gathers records for a sink. flush() must follow the last.
class BatchWriter {
 public:
  explicit BatchWriter(RecordSink& sink) : sink_(sink) {}

  /// The caller writes the serialised key at the result, and the value after it.
  char* add(std::size_t key_size, std::size_t value_size) {
    if (!batch_.has_room(key_size + value_size)) [[unlikely]]
      flush();
    return batch_.add(key_size, value_size);
  }

  void add(const Record& record) {
    using record::copy_bytes;
    copy_bytes(copy_bytes(add(record.key.size(), record.value.size()), record.key), record.value);
  }

  void add_texts(std::string_view key, std::string_view value) {
    using record::text_size;
    using record::write_text;
    write_text(write_text(add(text_size(key), text_size(value)), key), value);
  }

  void flush() {
    if (!batch_.empty()) sink_.write(batch_);
    batch_.clear();
  }

  /// Also frees the memory that a large record has taken.
  void flush_and_shrink() {
    flush();
    batch_ = RecordBatch();
  }

 private:
  RecordSink& sink_;
  RecordBatch batch_;
};

}  // namespace faro::task_runner
