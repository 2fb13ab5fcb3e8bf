#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conf/settings.hpp"

namespace faro::yarn {

/// The installed `hadoop` command.
struct HadoopCommand {
  std::string program;
  /// NAME=value entries: this process's, without those that point Hadoop's scripts at faro's stand-in.
  std::vector<std::string> environment;
};

/// The one that faro.yarn.hadoop names, or else $HADOOP_HOME/bin/hadoop, or else the first along PATH. faro's
/// stand-in is passed over, and throws BadSettings if the setting names it. Empty if PATH has no other.
std::optional<HadoopCommand> find_hadoop_command(const conf::Settings& settings);

}  // namespace faro::yarn
