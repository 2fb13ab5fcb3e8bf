#pragma once

#include <sys/types.h>

#include <vector>

namespace faro::os {

/// From now on, descendants whose parents die become children of this process, so none gets out of reach.
void adopt_orphans();

/// The children of this process, dead ones that were not reaped included.
std::vector<pid_t> children();

/// Kills and reaps every child but the `spared`, and then the orphans that this leaves, until there are none.
void kill_descendants(const std::vector<pid_t>& spared = {});

}  // namespace faro::os
