#pragma once

#include <cstdint>

#include "cli/hadoop/fs/item.hpp"

namespace faro::cli::fs_shell {

/// What an item holds, itself included.
struct Totals {
  std::uint64_t folders = 0;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

/// A link inside a folder is a file that takes no room.
Totals totals_of(const Item& item);

}  // namespace faro::cli::fs_shell
