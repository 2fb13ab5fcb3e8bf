#pragma once

#include <memory>

#include "task_runner/engine/merge/merger.hpp"

namespace faro::task_runner {

/// Gives out the records of `merged`, which a thread of its own reads up to 1 MiB ahead of the caller. That
/// costs a copy of each record, so it pays only when a core is idle. A failure is thrown after the records
/// that came before it.
std::unique_ptr<MergedRecords> merge_ahead(std::unique_ptr<MergedRecords> merged);

}  // namespace faro::task_runner
