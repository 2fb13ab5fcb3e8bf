#pragma once

#include <functional>
#include <memory>
#include <string>

#include "yarn/job/hadoop_client.hpp"

namespace faro::yarn {

struct FileServerOptions {
  /// That of fs.defaultFS, for messages about a path that has none.
  std::string default_scheme;
  /// Throws BadSettings if no client is installed.
  std::function<std::unique_ptr<HadoopClient>(const ClientPurpose&)> start_client;
};

FileServerOptions file_server_options(const conf::Settings& settings);

}  // namespace faro::yarn
