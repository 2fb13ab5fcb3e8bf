#pragma once

#include <cstdint>

#include "os/file.hpp"

namespace faro::shuffle_handler {

/// Tells one state of an open file from another. Writing, renaming, replacing or deleting the file changes
/// it.
struct FileVersion {
  struct Content {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t modified_nanoseconds = 0;

    bool operator==(const Content&) const = default;
  };

  /// The part that says whether the bytes are the same.
  Content content;
  std::int64_t changed_nanoseconds = 0;
  std::uint32_t links = 0;

  /// Asks the kernel's memory, and never waits for a disk.
  static FileVersion of(const os::File& file);
  bool operator==(const FileVersion&) const = default;
};

}  // namespace faro::shuffle_handler
