#pragma once

#include "cli/command.hpp"
#include "cli/replay/replay_source.hpp"

namespace faro::cli {

/// Prints the skew across all maps, and the heaviest keys of the largest partition, as a table or as JSON.
/// The skew needs no settings. Where the keys cannot be read without some, stderr says which.
void print_job_summary(const Invocation& invocation, const ReplaySource& source);

}  // namespace faro::cli
