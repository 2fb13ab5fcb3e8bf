#pragma once

#include <string>
#include <vector>

#include "task_runner/shipping/shipping_options.hpp"

namespace faro::task_runner {

/// Everything from which a Streaming job's code may come.
struct JobScripts {
  std::vector<std::string> commands = {};
  /// Other text that the commands can see, such as the values of settings.
  std::vector<std::string> values = {};
  /// The values of the settings that give the commands environment variables.
  std::vector<std::string> variables = {};
  ShippingOptions shipping = {};
  /// Where the commands run, if the user chose that.
  std::string work_folder = {};
};

/// Which of the variables that describe a map's split a job's code mentions, in any of their spellings.
struct InputMentions {
  /// map_input_file.
  bool file = false;
  /// map_input_start or map_input_length.
  bool range = false;
  /// Something could not be searched, such as a shipped file that is on HDFS.
  bool is_incomplete = false;
};

/// Searches the commands, the files that they name, and all that is shipped, inside folders and archives too.
/// It writes nothing to disk.
InputMentions find_input_mentions(const JobScripts& scripts);

}  // namespace faro::task_runner
