#pragma once

#include <memory>

#include "task_runner/task/skipping/skipping_stage.hpp"

namespace faro::task_runner {

/// Runs the job's mapper on `input`, without the records on which it fails, and returns the stage that holds
/// its output. If `shares_mapper`, one run of the mapper reads several splits.
std::unique_ptr<SkippingStage> map_skipping(const JobRecipe& recipe, const TaskEnvironment& environment,
                                            const MapInput& input, bool shares_mapper);

}  // namespace faro::task_runner
