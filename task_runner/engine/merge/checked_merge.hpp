#pragma once

#include <memory>
#include <vector>

#include "task_runner/engine/merge/external_order.hpp"
#include "task_runner/engine/merge/merger.hpp"

namespace faro::task_runner {

/// What merge() does for an external order and two inputs or more. It merges in the built-in order for as
/// long as the comparator accepts that. The first batch that fails the check goes back to its inputs, and the
/// comparator merges from there on.
std::unique_ptr<MergedRecords> checked_merge(std::vector<index_format::IFileReader> inputs,
                                             const ExternalOrder& order);

}  // namespace faro::task_runner
