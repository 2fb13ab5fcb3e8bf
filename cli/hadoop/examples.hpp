#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace faro::cli {

/// Whether a path names the jar of Hadoop's examples, in any release's spelling.
bool is_examples_jar(std::string_view path);

/// `hadoop jar hadoop-mapreduce-examples.jar WORDS`: runs the built-in job that the first word names, with
/// Hadoop's log lines on stderr, and returns Hadoop's exit code.
int run_hadoop_example(std::span<const std::string> words, Invocation& invocation);

}  // namespace faro::cli
