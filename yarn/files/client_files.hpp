#pragma once

#include "task_runner/local/remote_client.hpp"

// The file systems of the installed Hadoop client, for a job on one machine.

namespace faro::yarn {

/// A task_runner::RemoteClientMaker. If no client is installed, the first use of a file throws BadSettings
/// that says what to install.
std::shared_ptr<task_runner::RemoteClient> make_file_client(const conf::Settings& settings,
                                                            std::function<void(pid_t)> on_start);

/// A task_runner::RemoteConnector.
std::shared_ptr<const storage::FileSystem> connect_to_file_client(const std::string& address);

}  // namespace faro::yarn
