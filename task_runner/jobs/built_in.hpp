#pragma once

#include <vector>

#include "faro/job_definition.hpp"

/// The jobs that every faro program has. They use the public job API and nothing else.
namespace faro::task_runner {

JobDefinition wordcount_job();
JobDefinition sort_job();
JobDefinition grep_job();
JobDefinition teragen_job();
JobDefinition terasort_job();
JobDefinition teravalidate_job();

std::vector<JobDefinition> built_in_jobs();

}  // namespace faro::task_runner
