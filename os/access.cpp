#include "os/access.hpp"

#include <unistd.h>

namespace faro::os {

void keep_access(int descriptor, const struct stat& old) {
  const bool has_group = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                         ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  mode_t mode = old.st_mode & (S_ISDIR(old.st_mode) ? S_ISGID | S_ISVTX | 0777 : 0777);
  // If the group cannot be kept, the new group gets no more permissions than "other" had.
  if (!has_group) mode &= S_ISVTX | 0707 | (mode & 07) << 3;
  // This fails only on a file system that has no modes.
  ::fchmod(descriptor, mode);
}

}  // namespace faro::os
