#pragma once

#include <span>
#include <string>

#include "conf/settings.hpp"

namespace faro::cli {

/// Whether `words`, which follow the Streaming jar, start with dumptb or loadtb.
bool is_typed_bytes_command(std::span<const std::string> words);

/// `dumptb GLOB` prints the records of text files and SequenceFiles as typed bytes. `loadtb PATH` stores the
/// typed bytes on stdin as a SequenceFile, which appears whole or not at all. Returns Hadoop's exit code.
int run_typed_bytes_command(std::span<const std::string> words, conf::Settings settings);

}  // namespace faro::cli
