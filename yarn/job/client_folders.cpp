#include "yarn/job/client_folders.hpp"

#include <fmt/core.h>

#include "os/log.hpp"
#include "storage/overwriting.hpp"

namespace faro::yarn {
namespace {

bool exists(Host& client, const std::string& path) { return client.call("kind", path).text() != "missing"; }

/// `folder` is where `output` is at the moment.
void require_replaceable(Host& client, const std::string& output, const std::string& folder) {
  const std::string kind = client.call("kind", folder).text();
  if (kind == "missing") return;
  if (kind != "folder") storage::refuse_to_overwrite(output, "it is a " + kind);
  std::vector<os::FolderEntry> entries;
  for (Message answer = client.call("entries", folder); answer.has_more();) {
    std::string name = answer.text();
    const std::string its_kind = answer.text();
    entries.push_back(
        {.name = std::move(name), .is_folder = its_kind == "folder", .is_file = its_kind == "file"});
  }
  storage::require_only_job_files(output, entries);
}

}  // namespace

std::string private_folder(Host& client) { return client.call("private_folder").text(); }

std::string upload(Host& client, const std::string& local_file) {
  return client.call("upload", local_file).text();
}

void require_replaceable(Host& client, const std::string& output) {
  require_replaceable(client, output, output);
}

void require_no_input_in(Host& client, const std::string& output, const std::vector<std::string>& inputs) {
  Message found = client.call("first_inside", output, inputs);
  if (found.has_more()) storage::refuse_to_overwrite_input(output, found.text());
}

void replace_output(Host& client, const std::string& result, const std::string& output) {
  require_replaceable(client, output);
  if (!exists(client, output)) {
    client.call("rename_to_new", result, output);
    return;
  }
  client.call("keep_access", result, output);
  const std::string previous = storage::previous_output_path(output);
  // One that a crash has left is out of date: a later output is in its place.
  client.call("remove_tree", previous);
  client.call("rename_to_new", output, previous);
  try {
    require_replaceable(client, output, previous);
    client.call("rename_to_new", result, output);
  } catch (const os::Error&) {
    restore_previous_output(client, output);
    throw;
  }
  try {
    client.call("remove_tree", previous);
  } catch (const os::Error& error) {
    os::log(os::LogLevel::warning,
            fmt::format("cannot remove {}: {}", os::printable(previous), error.what()));
  }
}

bool restore_previous_output(Host& client, const std::string& output) {
  const std::string previous = storage::previous_output_path(output);
  if (exists(client, output) || !exists(client, previous)) return false;
  client.call("rename_to_new", previous, output);
  return true;
}

}  // namespace faro::yarn
