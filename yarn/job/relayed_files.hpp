#pragma once

#include <memory>
#include <string>
#include <vector>

#include "faro/formats.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// The files of any of Hadoop's file systems. `host` must outlive it and what it opens.
class RelayedFileSystem final : public FileSystem {
 public:
  /// Each of `inputs` is a comma list of globs. A task, which only opens files, passes none.
  RelayedFileSystem(Host& host, std::vector<std::string> inputs) : host_(host), inputs_(std::move(inputs)) {}

  std::vector<Entry> input_files() override;
  std::unique_ptr<RandomAccessSource> open(const std::string& path) override;

 private:
  Host& host_;
  std::vector<std::string> inputs_;
};

/// Creates a file in the attempt's output, which Hadoop commits.
std::unique_ptr<ByteSink> create_relayed_output(Host& host, const std::string& name);

}  // namespace faro::yarn
