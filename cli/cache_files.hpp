#pragma once

#include "cli/command.hpp"
#include "conf/settings.hpp"

namespace faro::cli {

/// Hadoop uploads the paths of -files, -file and -archives from the local disk. Those of -cacheFile,
/// -cacheArchive and their settings are on the default file system already. This gives a scheme to each of
/// the second kind that is there, since faro takes a shipped path with no scheme for a local one. It may run
/// Hadoop's client to look.
void qualify_cache_files(const Invocation& invocation, conf::Settings& settings);

}  // namespace faro::cli
