#pragma once

#include <span>
#include <string>

#include "conf/settings.hpp"

namespace faro::cli {

/// `hadoop fs WORDS`, which may start with Hadoop's generic options. Returns Hadoop's exit code: 1 if any
/// path failed, and 255 for wrong usage.
int run_hadoop_fs(std::span<const std::string> words, conf::Settings settings);

}  // namespace faro::cli
