#pragma once

#include "cli/replay/replay_source.hpp"
#include "conf/settings.hpp"
#include "faro/job_definition.hpp"

namespace faro::cli {

/// Whether `job` is the built-in sort, and the map outputs are those of another, such as Hadoop's.
///
/// faro's sort keeps a line's tab in the value and writes no separator, so it would join the keys and values
/// of any other. A recording names its job. A bare copy is read up to the first value that shows it.
bool is_another_sort(const JobDefinition& job, const ReplaySource& source, const conf::Settings& settings);

}  // namespace faro::cli
