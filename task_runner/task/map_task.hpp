#pragma once

#include "task_runner/engine/map/collector.hpp"
#include "task_runner/plan/job_recipe.hpp"
#include "task_runner/task/task_environment.hpp"

namespace faro::task_runner {

/// Runs one map attempt, and returns the index of its output. In a job with no reduces it writes
/// a part file instead, and in a sampling job a file of keys. The index is then empty.
index_format::SpillRecord run_map_task(const JobRecipe& recipe, const TaskEnvironment& environment,
                                       const MapInput& input, const PlaceOutput& place);

}  // namespace faro::task_runner
