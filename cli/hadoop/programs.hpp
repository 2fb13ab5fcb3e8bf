#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace faro::cli {

/// Runs `PROGRAM WORDS`, where the program is hadoop, hdfs, mapred or yarn, and returns Hadoop's exit code.
int run_hadoop_program(std::string_view program, std::span<const std::string> words, Invocation& invocation);

}  // namespace faro::cli
