#pragma once

#include "faro/byte_stream.hpp"

namespace faro::task_runner {

/// Memory that can be reached only by copying, such as an array that a garbage collector may move. Any thread
/// may call it, but one at a time.
class RunStore : public RandomAccessSource {
 public:
  /// The bytes must end within size().
  virtual void write_at(std::uint64_t offset, std::string_view bytes) = 0;
};

}  // namespace faro::task_runner
