#pragma once

#include <string>
#include <vector>

#include "os/error.hpp"
#include "os/folder.hpp"
#include "storage/options.hpp"

namespace faro::storage {

/// The output folder is there already, or a running job is about to publish it.
class OutputExists : public os::BadSettings {
 public:
  using BadSettings::BadSettings;
};

/// Throws OutputExists, which names `output`.
[[noreturn]] void refuse_existing(const std::string& output);

/// Throws OutputExists if anything has the name `output`.
void require_absent(const std::string& output);

/// The path .NAME.`purpose` beside `output`, which no job takes for input.
std::string hidden_sibling(const std::string& output, std::string_view purpose);

/// Moves the contents of the folder `from` into the folder `to`, merging folders. As in
/// Hadoop, a file replaces one of the same name; the names of the replaced files are returned. Folders are
/// synced only on request, since those of an OutputStage are synced once, when it is published.
std::vector<std::string> commit_files(const std::string& from, const std::string& to,
                                      const WriteOptions& options = {.syncs = false});

/// The staging folder: a hidden, locked sibling of a job's output, in which that output is assembled.
/// Destroying the object removes whatever was not published.
class OutputStage {
 public:
  struct Options {
    bool marks_success = true;
    WriteOptions writing = {};
    /// An earlier output may exist, and is replaced as overwriting.hpp says.
    bool overwrites = false;
  };

  /// `output` is an absolute path on the disk. Creates its missing parents, and clears a staging folder that
  /// a killed job left. Throws OutputExists if the output exists, or a running job is staging it.
  OutputStage(std::string output, Options options);

  [[nodiscard]] const std::string& folder() const { return folder_.path(); }
  /// Turns `result`, a folder inside the staging folder, into the output, by one rename that replaces
  /// nothing, unless `overwrites` is set. Its files must have been synced.
  void publish(const std::string& result) const;

 private:
  std::string output_;
  Options options_;
  os::LockedFolder folder_;
};

}  // namespace faro::storage
