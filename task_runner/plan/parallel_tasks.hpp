#pragma once

#include <functional>
#include <vector>

#include "task_runner/plan/job_plan.hpp"

namespace faro::task_runner {

/// Whether the job is a Streaming job with faro.streaming.parallel.
bool is_parallel(const JobPlan& plan);

/// Replaces the plan's maps, which are one for each of Hadoop's `splits`, with those of --parallel, and
/// returns the number of reduces to use unless the user gave one. `suitable_reduces` is what one of faro's
/// own jobs would get. It reads the job's scripts, to see whether they use the name of the input file.
std::size_t size_parallel_tasks(JobPlan& plan, const std::vector<FileSplit>& splits,
                                std::size_t suitable_reduces,
                                const std::function<std::uint64_t(const FileSplit&)>& weight_of);

}  // namespace faro::task_runner
