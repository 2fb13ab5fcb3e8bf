#pragma once

#include <span>
#include <string>

namespace faro::cli {

/// `hadoop fs WORDS`, on local files. `hdfs_root` stands for hdfs:///. Returns Hadoop's exit code: 1 if any
/// path failed, and 255 for wrong usage.
int run_hadoop_fs(std::span<const std::string> words, const std::string& hdfs_root);

}  // namespace faro::cli
