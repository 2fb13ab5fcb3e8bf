#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace faro::cli {

/// `hadoop jar hadoop-streaming.jar WORDS`: runs the job, with Hadoop's log lines on stderr, and returns
/// Hadoop's exit code.
int run_hadoop_streaming(std::span<const std::string> words, Invocation& invocation);

}  // namespace faro::cli
