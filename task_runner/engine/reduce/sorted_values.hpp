#pragma once

#include <memory>

#include "os/scratch.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"

namespace faro::task_runner {

/// The objects that these references point to must outlive the result of with_sorted_values().
struct ValueSortParts {
  const SortSpec& spec;
  /// As for ValueOrder.
  bool by_text = false;
  /// A key's records past this many bytes go to `scratch`.
  std::size_t memory = 0;
  os::ScratchSpace& scratch;
  TaskStatus& status;
};

/// The records of `sorted`, with each run of keys that tie put in ValueOrder. Only that order changes, so map
/// outputs and partitions are those of the job without it.
std::unique_ptr<RecordSource> with_sorted_values(RecordSource& sorted, const ValueSortParts& parts);

}  // namespace faro::task_runner
