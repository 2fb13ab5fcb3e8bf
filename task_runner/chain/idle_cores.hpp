#pragma once

#include <string>

#include "task_runner/chain/job_result.hpp"

namespace faro::task_runner {

/// One line that says what would have used the idle cores, for a job on one machine with `cores` cores that
/// succeeded, took ten seconds or more, and left about half of them idle or more. Empty for any other job. It
/// does no I/O and reads no clock.
std::string idle_cores_advice(const JobResult& job, std::size_t cores);

}  // namespace faro::task_runner
