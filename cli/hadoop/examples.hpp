#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace faro::cli {

/// `hadoop jar hadoop-mapreduce-examples.jar WORDS`: runs the built-in job that the first word names, with
/// Hadoop's log lines on stderr, and returns Hadoop's exit code.
int run_hadoop_example(std::span<const std::string> words, Invocation& invocation);

}  // namespace faro::cli
