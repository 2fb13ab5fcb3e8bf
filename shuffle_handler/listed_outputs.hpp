#pragma once

#include <map>
#include <string>

namespace faro::shuffle_handler {

struct OutputPaths {
  std::string data;
  std::string index;
};

/// Map outputs that lie outside any local dir, by the folder that each would have below one. Only the program
/// that embeds a server lists any, so these paths are trusted, and their links are followed.
using ListedOutputs = std::map<std::string, OutputPaths>;

}  // namespace faro::shuffle_handler
