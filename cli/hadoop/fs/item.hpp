#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/error.hpp"
#include "storage/disk_file_system.hpp"

/// The verbs of `hadoop fs`. Scripts parse what they print, so their output, the first line of each error and
/// their exit codes are those of Hadoop's FsShell on HDFS.
namespace faro::cli::fs_shell {

/// One path failed. The message is what follows "VERB: ", and the other paths are still processed.
class Failure : public os::Error {
 public:
  using Error::Error;
};

// Hadoop's words for the usual causes.
inline constexpr std::string_view no_such_file = "No such file or directory";
inline constexpr std::string_view file_exists = "File exists";
inline constexpr std::string_view is_a_folder = "Is a directory";
inline constexpr std::string_view is_no_folder = "Is not a directory";

/// A path as Hadoop's errors quote it.
std::string quoted(std::string_view path);

/// Throws Failure.
[[noreturn]] void fail(std::string_view path, std::string_view cause);

/// A file or folder, which need not exist.
struct Item {
  const storage::DiskFileSystem* files;
  /// The scheme and host, as in "hdfs://node:8020" or "file:".
  std::string origin;
  /// Absolute in `files`.
  std::string path;
  /// In the form that the user gave.
  std::string shown;

  [[nodiscard]] bool is_local() const { return origin == "file:"; }
  [[nodiscard]] std::string qualified() const { return origin + path; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string disk_path() const { return files->disk_path(path); }
  /// As disk_path(), but it names a link itself.
  [[nodiscard]] std::string disk_entry() const { return files->disk_entry(path); }

  [[nodiscard]] bool exists() const { return files->exists(path); }
  /// Of what a link leads to. A folder's size is 0.
  [[nodiscard]] struct stat status() const;
  /// Whether it is a folder, or a link to one.
  [[nodiscard]] bool is_folder() const;
  [[nodiscard]] bool is_link() const;
  /// Whether it is a pipe, a device or an open descriptor, which must never be replaced.
  [[nodiscard]] bool is_stream() const;
  /// Whether the user wrote it as only a folder can be written, as in "a/" or "a/.".
  [[nodiscard]] bool looks_like_folder() const;

  [[nodiscard]] Item parent() const;
  [[nodiscard]] Item child(const std::string& name) const;
  /// In the order of a name node, which compares the names' bytes as signed numbers.
  [[nodiscard]] std::vector<Item> children() const;
  /// Whether listings and globs leave out this name: work in progress, and a local file's checksums.
  [[nodiscard]] bool hides(std::string_view name) const;

  /// Makes the creation or removal of the item durable.
  void sync_name() const;
  /// Fails unless the folder that would hold the item exists.
  void require_parent() const;
  /// Fails if a file is where a folder above the item should be.
  void require_no_file_above() const;
  /// Creates the folders above the item.
  void create_parents() const;
};

/// Hadoop sorts paths as URIs, so a character such as a space counts as its %XX.
void sort_by_uri(std::vector<Item>& items);

/// Whether the disk path `inner` is the disk path `folder` or lies below it, whatever links they have.
bool lies_within(const std::string& folder, const std::string& inner);

}  // namespace faro::cli::fs_shell
