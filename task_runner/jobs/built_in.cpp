#include "task_runner/jobs/built_in.hpp"

namespace faro::task_runner {

std::vector<JobDefinition> built_in_jobs() {
  return {
      wordcount_job(),
      sort_job(),
      {.name = "identity",
       .description = "Passes records through the formats, order and partitioner that the settings name"},
      grep_job(),
      teragen_job(),
      terasort_job(),
      teravalidate_job(),
  };
}

}  // namespace faro::task_runner
