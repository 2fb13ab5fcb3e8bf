#pragma once

#include <cstddef>
#include <cstdint>

#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/engine/reduce/shuffle_options.hpp"

namespace faro::task_runner {

/// The thresholds of a MemoryBudget, in raw bytes.
struct BudgetLimits {
  /// A larger output always goes to disk.
  std::uint64_t largest_kept = 0;
  /// If there is no room, an output larger than this goes to disk, and a smaller one waits.
  std::uint64_t largest_awaited = 0;
  /// The size of the fetched outputs at which the first merge to disk starts, and at which each later one
  /// does.
  std::uint64_t first_merge_at = 0;
  std::uint64_t merge_at = 0;
  /// How many outputs there will be, or 0. If it is given, then near the end of the copy the two thresholds
  /// above start no merge, and a merge takes only enough to make room for the rest.
  std::size_t expected_outputs = 0;
  /// This many outputs start a merge to disk, since each costs some memory of its own.
  std::size_t most_segments = 16'384;
  /// This many outputs start a merge in memory. 0 for never.
  std::size_t merge_in_memory_at = 0;
};

/// How a reduce's memory is shared between map outputs, their bookkeeping, and the streams that are open at
/// one time.
struct MemoryPlan {
  /// The buffer of each file that a merge reads.
  static constexpr std::size_t read_buffer = std::size_t{128} << 10;

  /// How much of the caller's memory holds map outputs.
  std::size_t pool = 0;
  /// What may stay in the pool while the reducer runs.
  std::uint64_t keep = 0;
  /// Whether the rest of the pool's pages go back to the system before the reducer runs.
  bool returns_pages = false;
  /// As in MemoryOptions.
  bool leaves_in_place = false;
  std::uint64_t uncombined = 0;
  /// As in the settings, or fewer if their codec state would take most of the memory.
  std::size_t parallel_copies = 1;
  std::size_t factor = 2;
  BudgetLimits limits = {};
};

MemoryPlan plan_memory(const ShuffleOptions& options, const SortSpec& spec, std::size_t lent,
                       std::size_t maps);

}  // namespace faro::task_runner
