#pragma once

#include <cstdint>
#include <vector>

#include "faro/formats.hpp"

namespace faro::task_runner {

/// The splits of each map, as Hadoop's CombineFileInputFormat makes them for files that lie on one node. A
/// map takes pieces of files until it has `largest` bytes or more; 0 means without limit.
std::vector<std::vector<FileSplit>> combined_splits(const std::vector<FileSystem::Entry>& files,
                                                    std::uint64_t largest);

}  // namespace faro::task_runner
