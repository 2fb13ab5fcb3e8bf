#include "cli/hadoop/fs/totals.hpp"

namespace faro::cli::fs_shell {

Totals totals_of(const Item& item) {
  const struct stat status = item.status();
  if (!S_ISDIR(status.st_mode)) return {.files = 1, .bytes = static_cast<std::uint64_t>(status.st_size)};
  Totals totals{.folders = 1};
  for (const Item& child : item.children()) {
    const Totals below = child.is_link() ? Totals{.files = 1} : totals_of(child);
    totals.folders += below.folders;
    totals.files += below.files;
    totals.bytes += below.bytes;
  }
  return totals;
}

}  // namespace faro::cli::fs_shell
