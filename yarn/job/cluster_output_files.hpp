#pragma once

#include "task_runner/chain/skipped_records.hpp"
#include "yarn/job/relayed_files.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// A job's output on any of Hadoop's file systems, through Hadoop's client.
class ClusterOutputFiles final : public task_runner::OutputFiles {
 public:
  explicit ClusterOutputFiles(Host& client) : client_(client) {}

  std::vector<std::string> names_in(const std::string& folder) override {
    std::vector<std::string> names;
    if (client_.call("kind", folder).text() == "missing") return names;
    // Each name is followed by the entry's kind.
    for (Message answer = client_.call("entries", folder); answer.has_more(); answer.text())
      names.push_back(answer.text());
    return names;
  }

  std::string read(const std::string& file) override {
    const auto source = RelayedFileSystem(client_).open(file);
    std::string bytes(source->size(), '\0');
    bytes.resize(source->read_at(0, bytes));
    return bytes;
  }

  void move(const std::string& from, const std::string& to) override { client_.call("move_file", from, to); }
  void remove_tree(const std::string& path) override { client_.call("remove_tree", path); }
  std::string resolve(const std::string& path) override { return client_.call("locate", path).text(); }

 private:
  Host& client_;
};

}  // namespace faro::yarn
