#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "conf/settings.hpp"
#include "yarn/job/hadoop_client.hpp"

namespace faro::yarn {

/// The driver's handle on faro.yarn.FileServer, which runs in Hadoop's client. Thread-safe.
class FileServer {
 public:
  /// Starts nothing. `on_start` is given the client's process.
  FileServer(conf::Settings settings, std::function<void(pid_t)> on_start)
      : settings_(std::move(settings)), on_start_(std::move(on_start)) {}

  /// Starts the client unless it runs. Throws BadSettings, which names `path`, if it cannot be started.
  void start_for(const std::string& path);
  /// The client gets these settings on top of its site's, now or when it starts.
  void configure(const conf::Settings& settings);
  /// For a FileConnection. Empty until the client has started.
  [[nodiscard]] std::string address() const;

 private:
  [[nodiscard]] ClientPurpose purpose_for(const std::string& path) const;
  void send_settings();

  mutable std::mutex mutex_;
  conf::Settings settings_;
  std::function<void(pid_t)> on_start_;
  std::optional<HadoopClient> client_;
  /// The pipe on which the server takes requests to connect. It is closed before the client is ended.
  os::Descriptor door_;
  std::string address_;
  /// The last settings that the client was sent.
  std::string sent_;
};

}  // namespace faro::yarn
