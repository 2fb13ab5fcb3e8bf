#pragma once

#include <string>
#include <vector>

#include "task_runner/plan/job_plan.hpp"

// Which partitioner a job has and, for a total order, where its key ranges come from.

namespace faro::task_runner {

/// A file of up to this size is sampled from all of its records, and not from those at one place.
inline constexpr std::uint64_t largest_file_sampled_whole = std::uint64_t{256} << 10;

/// Refuses a partitioner that the job cannot have. For a total order, it reads the partition file into the
/// plan's key ranges, or else plans the sample that will give them.
void plan_partitions(JobPlan& plan, const std::vector<FileSplit>& splits);

/// The plan of a job with no reduces that takes `plan.sample`. Each of its maps leaves a file of keys.
JobPlan sampling_job(const JobPlan& plan);

/// The name of a sampling map's file of keys, which holds a serialised vector of strings.
std::string sample_file_name(std::uint32_t map);

/// Completes the plan with key ranges that share out `keys` evenly.
void settle_key_ranges(JobPlan& plan, const std::vector<std::string>& keys);

/// Makes each map's partitioner, for keys of type `key` that are sorted by `order`.
JobDefinition::Factory<index_format::Partitioner> partitioner_factory(const JobDefinition& job,
                                                                      const TaskPlan& plan,
                                                                      const WritableType& key,
                                                                      std::shared_ptr<const KeyOrder> order);

}  // namespace faro::task_runner
