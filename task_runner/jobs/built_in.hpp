#pragma once

#include <vector>

#include "faro/job_definition.hpp"

namespace faro::task_runner {

/// The jobs that every faro program has.
std::vector<JobDefinition> built_in_jobs();

}  // namespace faro::task_runner
