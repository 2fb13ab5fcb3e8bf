#pragma once

#include <memory>
#include <span>

#include "task_runner/engine/map/sort_buffer.hpp"
#include "task_runner/engine/merge/external_order.hpp"
#include "task_runner/engine/status/task_status.hpp"

namespace faro::task_runner {

/// Sorts entries by an external comparator, a cache-sized part at a time. Returns the merge of the sorted
/// runs, or null if the entries are now one run. The arguments must outlive the result.
///
/// The entries should come sorted by their keys' bytes, or in the built-in order. Identical keys then cost no
/// comparison, and a key that is already in place costs one. If any is not, the built-in order is given up.
std::unique_ptr<RecordSource> sort_externally(std::span<SortEntry> entries, const EntryLayout& layout,
                                              const ExternalOrder& order, TaskStatus& status);

}  // namespace faro::task_runner
