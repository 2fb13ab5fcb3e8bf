#pragma once

#include "storage/file_systems.hpp"
#include "task_runner/chain/skipped_records.hpp"

namespace faro::task_runner {

/// A job's output on this machine's disks.
class LocalOutputFiles final : public OutputFiles {
 public:
  explicit LocalOutputFiles(storage::StorageOptions options) : options_(std::move(options)) {}

  std::vector<std::string> names_in(const std::string& folder) override;
  std::string read(const std::string& file) override;
  void move(const std::string& from, const std::string& to) override;
  void remove_tree(const std::string& path) override;
  std::string resolve(const std::string& path) override;

 private:
  storage::StorageOptions options_;
};

}  // namespace faro::task_runner
