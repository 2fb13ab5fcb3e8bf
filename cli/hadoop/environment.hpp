#pragma once

#include <span>
#include <string>

#include "conf/settings.hpp"

namespace faro::cli {

/// Takes the options of Hadoop's shell scripts, such as --config and --loglevel, off the front of `words`. It
/// applies them, or else the variables that they stand for. Throws BadSettings for a wrong one.
void take_shell_options(std::span<const std::string>& words);

/// Adds the site's files of $HADOOP_CONF_DIR to `settings`, and the local folder that serves as hdfs:///,
/// which it creates.
void load_hadoop_environment(conf::Settings& settings);

/// Makes HDFS the default file system, unless the job runs on YARN, where the site's files name it.
void pick_file_system_of_job(conf::Settings& settings);

}  // namespace faro::cli
