#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace faro::os {

/// Owns a large run of zeroed memory, on huge pages where the kernel has them. A page becomes resident when
/// it is first touched, so a buffer costs only what is used of it.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size);
  Buffer(Buffer&& other) noexcept
      : mapping_(std::exchange(other.mapping_, {})), bytes_(std::exchange(other.bytes_, {})) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(mapping_, other.mapping_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Buffer();

  [[nodiscard]] std::span<char> bytes() const { return bytes_; }

 private:
  std::span<char> mapping_;
  std::span<char> bytes_;
};

}  // namespace faro::os
