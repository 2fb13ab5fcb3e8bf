#pragma once

#include <memory>

#include "task_runner/task/skipping/skipping_stage.hpp"

namespace faro::task_runner {

/// Stores `groups`, which have `types`, and runs `reducer` on their records without the groups on which it
/// fails. Returns the stage that holds its output.
std::unique_ptr<SkippingStage> reduce_skipping(const JobRecipe& recipe, const TaskEnvironment& environment,
                                               GroupSource& groups, RecordTypes types, Stage reducer);

}  // namespace faro::task_runner
