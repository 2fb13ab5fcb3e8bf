#include "task_runner/local/worker.hpp"

#include "cli/job_command.hpp"
#include "yarn/files/client_files.hpp"

namespace faro::cli {

Command worker_command() {
  return {.name = "worker",
          .summary = "Run attempts for the job that started this process.",
          .hidden = true,
          .run = [](Invocation& invocation) -> int {
            task_runner::run_worker(std::bind_front(find_job, std::cref(invocation)),
                                    yarn::connect_to_file_client);
          }};
}

}  // namespace faro::cli
