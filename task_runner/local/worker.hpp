#pragma once

#include "task_runner/local/remote_client.hpp"
#include "task_runner/plan/task_plan.hpp"

namespace faro::task_runner {

/// The descriptor on which a worker finds its socket.
inline constexpr int worker_socket = 3;

/// Makes this process a worker: it runs the attempts that its driver sends, one at a time and all in one
/// buffer, until the driver ends it or dies. Throws BadSettings if no driver has started it.
[[noreturn]] void run_worker(const JobFinder& find_job, const RemoteConnector& connect);

}  // namespace faro::task_runner
