#pragma once

#include <cstdint>
#include <set>

#include "task_runner/plan/skip_options.hpp"
#include "task_runner/task/skipping/skip_notes.hpp"
#include "task_runner/task/skipping/stored_input.hpp"

// The files that an attempt adds to its output when it has skipped something. They are committed with it.

namespace faro::task_runner {

/// Writes the records of the `skipped` items to a SequenceFile, as Hadoop does, unless the job saves none.
/// Returns how many there are.
std::uint64_t save_skipped(const SkipOptions& options, const TaskEnvironment& environment, StoredInput& input,
                           const std::set<std::uint64_t>& skipped);

/// Leaves `notes` for the driver. A task that runs by itself logs them instead.
void leave_notes(const SkipOptions& options, const TaskEnvironment& environment, const SkipNotes& notes);

}  // namespace faro::task_runner
