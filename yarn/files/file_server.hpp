#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "task_runner/local/remote_client.hpp"
#include "yarn/files/file_server_options.hpp"

namespace faro::yarn {

/// The driver's handle on faro.yarn.FileServer, which runs in Hadoop's client. Thread-safe.
class FileServer {
 public:
  using Properties = task_runner::RemoteClient::Properties;

  /// Starts nothing. `on_start` is given the client's process.
  FileServer(FileServerOptions options, std::function<void(pid_t)> on_start)
      : options_(std::move(options)), on_start_(std::move(on_start)) {}

  /// Starts the client unless it runs. Throws BadSettings, which names `path`, if it cannot be started.
  void start_for(const std::string& path);
  /// The client gets these settings on top of its site's, now or when it starts.
  void configure(Properties properties);
  /// For a FileConnection. Empty until the client has started.
  [[nodiscard]] std::string address() const;

 private:
  [[nodiscard]] ClientPurpose purpose_for(const std::string& path) const;
  void send_properties();

  mutable std::mutex mutex_;
  FileServerOptions options_;
  Properties properties_;
  std::function<void(pid_t)> on_start_;
  std::unique_ptr<HadoopClient> client_;
  /// The pipe on which the server takes requests to connect. It is closed before the client is ended.
  os::Descriptor door_;
  std::string address_;
};

}  // namespace faro::yarn
