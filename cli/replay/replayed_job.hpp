#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/record_printer.hpp"
#include "cli/replay/replay_source.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/plan/job_plan.hpp"

// Which job's code reads a replayed shuffle. Each function throws BadSettings if the keys were sorted by code
// that this program lacks.

namespace faro::cli {

/// The types, order and format by which the records are merged and then printed in `format`. They come from
/// the job of --job, else from the recorded job if this program has it, and else from the settings.
task_runner::SortSpec printing_spec(const Invocation& invocation, const ReplaySource& source,
                                    PrintFormat format);

/// Plans the reduces that write --output. Their reducer is --reducer or that of --job. With neither it is the
/// recorded job's if this program has it, else a Streaming command in the settings, and else none.
task_runner::JobPlan plan_replayed_reduces(const Invocation& invocation, const ReplaySource& source);

}  // namespace faro::cli
