#pragma once

#include <memory>
#include <string>

#include "task_runner/chain/backend.hpp"
#include "task_runner/local/remote_client.hpp"

namespace faro::task_runner {

/// Runs tasks on this machine, in workers: this program, started again as `PROGRAM worker`. It creates
/// nothing until its first job runs. Paths that are not on this machine's disks go through the client that
/// `make_remote` gives.
///
/// Use it from the main thread, before any other is started: from its first job until close(), it takes over
/// SIGINT, SIGTERM and SIGHUP.
std::unique_ptr<Backend> local_backend(const conf::Settings& settings, const OutputRequest& output,
                                       const RemoteClientMaker& make_remote);

}  // namespace faro::task_runner
