#pragma once

#include "task_runner/local/remote_client.hpp"
#include "yarn/files/file_server_options.hpp"

// The file systems of the installed Hadoop client, for a job on one machine.

namespace faro::yarn {

/// If no client is installed, the first use of a file throws BadSettings that says what to install.
task_runner::RemoteClientMaker file_client_maker(FileServerOptions options);

/// A task_runner::RemoteConnector.
std::shared_ptr<const storage::FileSystem> connect_to_file_client(const std::string& address);

}  // namespace faro::yarn
