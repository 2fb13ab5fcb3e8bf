#pragma once

#include <set>
#include <string_view>

#include "storage/file_system.hpp"

namespace faro::storage {

/// A file system whose files are on this machine's disks. A subclass only maps its paths to disk paths.
///
/// Here a `uri` is what a user gave. A `path` is absolute in this file system, with no scheme, `.` or `..`.
class DiskFileSystem : public FileSystem {
 public:
  explicit DiskFileSystem(WriteOptions writing) : writing_(writing) {}

  [[nodiscard]] std::vector<ListedFile> list_inputs(const std::vector<std::string>& globs,
                                                    const ListingOptions& options) const final;
  void check_unchanged(const std::vector<ListedFile>& files) const final;
  /// Reads fail if the file has changed since it was opened.
  [[nodiscard]] std::unique_ptr<RandomAccessSource> open(const std::string& uri) const override;
  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::string& uri) const final;

  /// The path that `uri` means. `uri` is taken literally, not as a glob, and need not exist.
  [[nodiscard]] std::string absolute(std::string_view uri) const;
  /// The paths that match one glob, hidden ones included.
  [[nodiscard]] std::set<std::string> match(std::string_view glob) const;
  /// A path for which lstat fails with an unexpected error counts as present, so that the error is reported
  /// later and the input is not silently left out.
  [[nodiscard]] bool exists(const std::string& path) const;
  /// Sorted. Empty if `path` is missing or is a file.
  [[nodiscard]] std::vector<std::string> names_in(const std::string& path) const;
  /// As disk_path(), for a system call that does not follow a link in the path's last component.
  [[nodiscard]] std::string disk_entry(const std::string& path) const;
  [[nodiscard]] const WriteOptions& writing() const { return writing_; }

  /// What to give a system call for `path`.
  [[nodiscard]] virtual std::string disk_path(const std::string& path) const = 0;
  /// The URI by which FileSystems finds `path` again.
  [[nodiscard]] virtual std::string qualified(const std::string& path) const = 0;
  /// The folder against which a relative path is resolved. It is never treated as a glob, whatever characters
  /// it has.
  [[nodiscard]] virtual std::string working_folder() const = 0;

 protected:
  /// What `..` means in `folder`.
  [[nodiscard]] virtual std::string above(const std::string& folder) const = 0;
  /// The path that `relative` means in `folder`.
  [[nodiscard]] std::string resolve(std::string folder, std::string_view relative) const;

 private:
  [[nodiscard]] std::string start_of(std::string_view plain_path) const;
  [[nodiscard]] std::vector<std::string> match_below(const std::string& start,
                                                     std::string_view pattern) const;

  WriteOptions writing_;
};

}  // namespace faro::storage
