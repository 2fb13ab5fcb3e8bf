#pragma once

#include <functional>
#include <vector>

#include "task_runner/plan/task_plan.hpp"

// How --parallel divides a Streaming job's work. None of this does I/O.

namespace faro::task_runner {

/// A file of up to this size may share a mapper. A larger one may be dealt.
inline constexpr std::uint64_t largest_small_file = 4'000'000;

struct ParallelRules {
  std::size_t slots = 1;
  bool may_deal = true;
  bool may_share = true;
  /// Whether a file can only be read from its start.
  std::function<bool(const std::string& path)> is_unsplittable;
  /// An estimate of a split's work, in bytes of records. It is above 0.
  std::function<std::uint64_t(const FileSplit&)> weight_of;
};

struct ParallelMaps {
  /// The heaviest come first.
  std::vector<MapInput> maps;
  DealtFiles dealt_files;
};

/// Turns `splits`, which are in the order of their files, into maps that keep the slots busy.
ParallelMaps parallel_maps(const std::vector<FileSplit>& splits, const ParallelRules& rules);

/// The fewest reduces for `bytes` of input: one for each slot, or as few as two for a small input.
std::size_t least_parallel_reduces(std::uint64_t bytes, std::size_t slots);

}  // namespace faro::task_runner
