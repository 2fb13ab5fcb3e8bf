#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "conf/settings.hpp"

namespace faro::cli {

/// What the stand-in reports for every file.
inline constexpr std::int64_t hdfs_block_size = std::int64_t{128} << 20;

/// `hadoop fs WORDS`, which may start with Hadoop's generic options. Returns Hadoop's exit code: 1 if any
/// path failed, and 255 for wrong usage.
int run_hadoop_fs(std::span<const std::string> words, conf::Settings settings);

}  // namespace faro::cli
