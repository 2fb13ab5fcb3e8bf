#pragma once

#include <sys/stat.h>

namespace faro::os {

/// Gives an open file or folder the owner, group and mode of the one that it replaces, as far as this user
/// may, and never wider access.
void keep_access(int descriptor, const struct stat& old);

}  // namespace faro::os
