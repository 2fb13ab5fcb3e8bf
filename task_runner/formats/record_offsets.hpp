#pragma once

#include <cstdint>
#include <optional>

#include "faro/formats.hpp"

namespace faro::task_runner {

/// A second base of a RecordReader that knows where in the file its records are.
class RecordOffsets {
 public:
  virtual ~RecordOffsets() = default;
  /// Where the record at `index` of the current batch starts, or the compressed block that holds it. In
  /// compressed text it is the offset that TextInputFormat gives as the key.
  [[nodiscard]] virtual std::optional<std::uint64_t> offset_of(std::size_t index) const = 0;
};

/// For a reader that wraps `reader`. Empty if that does not know its offsets.
inline std::optional<std::uint64_t> offset_in(const RecordReader& reader, std::size_t index) {
  const auto* const offsets = dynamic_cast<const RecordOffsets*>(&reader);
  return offsets != nullptr ? offsets->offset_of(index) : std::nullopt;
}

}  // namespace faro::task_runner
