#pragma once

#include <memory>
#include <string>

#include "task_runner/chain/backend.hpp"

namespace faro::yarn {

/// Runs tasks on YARN, through the installed Hadoop client. Paths are Hadoop's: one with no scheme is in
/// fs.defaultFS. Each container runs this program as `PROGRAM yarn-task`.
///
/// Use it from the main thread, before any other is started: it takes over SIGINT, SIGTERM and SIGHUP.
std::unique_ptr<task_runner::Backend> cluster_backend(const conf::Settings& settings,
                                                      const task_runner::OutputRequest& output);

}  // namespace faro::yarn
