#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace faro::yarn {

/// The installed `hadoop` command.
struct HadoopCommand {
  std::string program;
  /// NAME=value entries: this process's, without those that point Hadoop's scripts at faro's stand-in.
  std::vector<std::string> environment;
};

/// The stand-in may be another installation's, so it is known by its place, its name or its text.
bool is_stand_in(const std::filesystem::path& program);

/// The one that is `named`, or else $HADOOP_HOME/bin/hadoop, or else the first along PATH. faro's stand-in is
/// passed over, unless `named` is its path. Empty if PATH has no other.
std::optional<HadoopCommand> find_hadoop_command(const std::optional<std::string>& named);

}  // namespace faro::yarn
