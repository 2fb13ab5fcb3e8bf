#pragma once

#include "cli/command.hpp"
#include "cli/replay/replay_source.hpp"

namespace faro::cli {

/// The value of --partition. Throws BadSettings unless the job has that partition.
std::uint32_t named_partition(const Invocation& invocation, const ReplaySource& source);

/// Prints what the reducer of --partition was fed, in the form of --format. Prints nothing if any of it is
/// damaged or out of order.
void print_merged_partition(const Invocation& invocation, const ReplaySource& source);

}  // namespace faro::cli
