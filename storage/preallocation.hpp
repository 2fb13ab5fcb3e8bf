#pragma once

#include <cstdint>

#include "os/file.hpp"

/// Reserves disk blocks ahead of a large file that is written in order. ext4 otherwise accounts for each
/// block by itself, which is about a quarter of the cost of a write. Other file systems are left alone. A
/// failure is ignored, since the write that needs the blocks reports it.
namespace faro::storage {

/// Call this before a write that takes the file from `size` to `new_size` bytes. At most 16 MiB are reserved
/// past that, and the file's size does not change.
void preallocate(const os::File& file, std::uint64_t size, std::uint64_t new_size);

/// Frees what is reserved past the end of a file that has reached its final `size`.
void trim_preallocation(const os::File& file, std::uint64_t size);

}  // namespace faro::storage
