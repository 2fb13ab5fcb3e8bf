#pragma once

#include <optional>

#include "faro/formats.hpp"
#include "storage/file_system.hpp"
#include "storage/options.hpp"

namespace faro::task_runner {

/// Adapts a storage::FileSystem and a job's input paths to the API's FileSystem.
class JobInput final : public FileSystem {
 public:
  /// Each of `paths` is a comma-separated list of globs. A task, which only opens files, passes none.
  explicit JobInput(std::unique_ptr<storage::FileSystem> files, std::vector<std::string> paths = {},
                    storage::ListingOptions options = {})
      : files_(std::move(files)), paths_(std::move(paths)), options_(options) {}

  /// Lists the input on the first call. Throws BadSettings that names a path with no input.
  std::vector<Entry> input_files() override;
  std::unique_ptr<RandomAccessSource> open(const std::string& path) override { return files_->open(path); }
  /// Throws CorruptData that names a file of input_files() which has changed since it was listed.
  void check_unchanged() const;
  /// The paths that input_files() gave. Empty if it was never called.
  [[nodiscard]] std::vector<std::string> listed_paths() const;

 private:
  std::unique_ptr<storage::FileSystem> files_;
  std::vector<std::string> paths_;
  storage::ListingOptions options_;
  std::optional<std::vector<storage::ListedFile>> listed_;
};

}  // namespace faro::task_runner
