#include "task_runner/jobs/built_in.hpp"

namespace faro::task_runner {

std::vector<JobDefinition> built_in_jobs() { return {}; }

}  // namespace faro::task_runner
