#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "storage/remote_file_system.hpp"

// How a job on one machine reaches remote file systems. The command line supplies yarn/files for both.

namespace faro::task_runner {

/// The one process through which a chain's driver and all its workers use remote files. It starts when a
/// file is first asked for, and ends with this object.
class RemoteClient : public storage::RemoteFileSystem {
 public:
  /// Values by their keys, which only the client interprets.
  using Properties = std::map<std::string, std::string>;

  /// Gives the client a job's settings. No remote file may be open.
  virtual void configure(Properties properties) = 0;
  /// What a worker gives to its RemoteConnector. Empty if the client has not been started.
  [[nodiscard]] virtual std::string address() const = 0;
};

/// `on_start` is called with the client's process, a child of this one, as soon as that runs.
using RemoteClientMaker = std::function<std::shared_ptr<RemoteClient>(std::function<void(pid_t)> on_start)>;

/// Gives a worker the files of the client at `address`. It connects when a file is first asked for.
using RemoteConnector = std::function<std::shared_ptr<const storage::FileSystem>(const std::string& address)>;

}  // namespace faro::task_runner
