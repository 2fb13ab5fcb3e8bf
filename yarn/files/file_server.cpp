#include "yarn/files/file_server.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "storage/path.hpp"
#include "yarn/files/file_connection.hpp"

namespace faro::yarn {

void FileServer::start_for(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (!address_.empty()) return;
  client_ = options_.start_client(purpose_for(path));
  on_start_(client_->process());
  os::Pipe door = os::make_pipe();
  client_->host().call("serve_files", path_for_others(door.read_end.get()));
  send_properties();
  door_ = std::move(door.write_end);
  address_ = path_for_others(door_.get());
}

void FileServer::configure(Properties properties) {
  const std::scoped_lock lock(mutex_);
  // New settings make the client connect to its file systems again.
  if (properties == properties_) return;
  properties_ = std::move(properties);
  if (!address_.empty()) send_properties();
}

std::string FileServer::address() const {
  const std::scoped_lock lock(mutex_);
  return address_;
}

ClientPurpose FileServer::purpose_for(const std::string& path) const {
  std::string scheme = storage::parse_uri(path).scheme;
  std::string subject = os::printable(path);
  std::string remedy;
  if (scheme.empty()) {
    scheme = options_.default_scheme;
    subject += fmt::format(", which fs.defaultFS puts on {}:,", scheme);
    remedy = "\n  Give a local path as file:///path.";
  }
  if (scheme == "hdfs")
    remedy += "\n  To run without HDFS, let faro.hdfs.root name a folder that stands for it.";
  return {.subject = std::move(subject), .remedy = std::move(remedy)};
}

void FileServer::send_properties() {
  Message request("configure_files");
  for (const auto& [key, value] : properties_) request.add(key, value);
  client_->host().call(request);
}

}  // namespace faro::yarn
