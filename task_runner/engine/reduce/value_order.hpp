#pragma once

#include <cstdint>
#include <string>

#include "faro/key_type.hpp"

namespace faro::task_runner {

/// The order of records whose keys tie in the job's sort: by the keys' own order, and then by the bytes of
/// the values. Keys come first since a comparator of key fields may tie keys that differ. Not thread-safe.
class ValueOrder {
 public:
  /// If `by_text`, a value that is neither Text nor BytesWritable is compared as the text that it prints as.
  ValueOrder(RecordTypes types, bool by_text);

  [[nodiscard]] int compare(const Record& left, const Record& right) const;
  /// A number that rises with the value, and that ties for equal values.
  [[nodiscard]] std::uint64_t prefix(std::string_view value) const;

 private:
  /// The bytes by which `value` is ordered. They may lie in `room`.
  [[nodiscard]] std::string_view bytes_of(std::string_view value, std::string& room) const;

  enum class Form : std::uint8_t { text, counted_bytes, printed, serialised };

  RecordTypes types_;
  Form form_;
  mutable std::string left_room_;
  mutable std::string right_room_;
};

}  // namespace faro::task_runner
