#include "yarn/files/file_server.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "storage/options.hpp"
#include "storage/path.hpp"
#include "yarn/files/file_connection.hpp"

namespace faro::yarn {

void FileServer::start_for(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (!address_.empty()) return;
  client_.emplace(settings_, purpose_for(path), await_answer);
  on_start_(client_->process());
  os::Pipe door = os::make_pipe();
  client_->host().call("serve_files", path_for_others(door.read_end.get()));
  send_settings();
  door_ = std::move(door.write_end);
  address_ = path_for_others(door_.get());
}

void FileServer::configure(const conf::Settings& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
  if (!address_.empty()) send_settings();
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
    scheme = storage::parse_uri(storage::storage_options(settings_).default_file_system).scheme;
    subject += fmt::format(", which fs.defaultFS puts on {}:,", scheme);
    remedy = "\n  Give a local path as file:///path.";
  }
  if (scheme == "hdfs")
    remedy += "\n  To run without HDFS, let faro.hdfs.root name a folder that stands for it.";
  return {.subject = std::move(subject), .remedy = std::move(remedy)};
}

void FileServer::send_settings() {
  Message request("configure_files");
  for (const conf::Entry& entry : settings_.entries())
    if (entry.has_value) request.add(entry.key, entry.value);
  // New settings make the client connect to its file systems again.
  if (std::string bytes = request.encode(); bytes != sent_) {
    client_.value().host().call(request);
    sent_ = std::move(bytes);
  }
}

}  // namespace faro::yarn
