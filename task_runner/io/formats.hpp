#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conf/settings.hpp"
#include "faro/formats.hpp"

namespace faro::task_runner {

/// The input format that the settings name. `old_api` picks Streaming's split rule.
std::unique_ptr<InputFormat> input_format_from(const conf::Settings& settings, bool old_api);

/// The output format that the settings name.
std::unique_ptr<OutputFormat> output_format_from(const conf::Settings& settings);

class LocalFileSystem : public FileSystem {
 public:
  /// Throws CorruptData that names a file of input_files() which has changed since it was listed.
  virtual void check_unchanged() const = 0;
};

/// The local disks. input_files() expands `paths`, each a comma list of globs, and throws BadSettings that
/// names one that matches nothing. A task, which only opens files, passes none.
std::unique_ptr<LocalFileSystem> local_file_system(std::vector<std::string> paths,
                                                   const conf::Settings& settings);

/// The absolute local path that `path` means, with or without file: in front. BadSettings for another scheme,
/// but for hdfs: where faro.hdfs.root is set.
std::string local_path(std::string_view path, const conf::Settings& settings);

}  // namespace faro::task_runner
