#pragma once

#include <memory>
#include <optional>

#include "storage/file_system.hpp"
#include "storage/hdfs_folder.hpp"
#include "storage/local_disks.hpp"

namespace faro::storage {

/// Which file system a path with no scheme is on.
enum class PlainPath {
  on_default,  ///< As for a job's input and output.
  local,       ///< As for -files, and the source of -put.
};

/// The file systems of a command on one machine. It passes each path to the file system for its scheme.
class FileSystems final : public FileSystem {
 public:
  /// `remote` takes the paths that are not on this machine's disks. Without it, they throw BadPath.
  explicit FileSystems(const StorageOptions& options, std::shared_ptr<const FileSystem> remote = {});

  /// Each of `globs` may be a comma-separated list, whose parts may have different schemes.
  [[nodiscard]] std::vector<ListedFile> list_inputs(const std::vector<std::string>& globs,
                                                    const ListingOptions& options) const override;
  void check_unchanged(const std::vector<ListedFile>& files) const override;
  [[nodiscard]] std::unique_ptr<RandomAccessSource> open(const std::string& path) const override {
    return serving(path).open(path);
  }
  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::string& path) const override {
    return serving(path).create(path);
  }

  /// Whether `path` is on a file system that only Hadoop's client can reach.
  [[nodiscard]] bool is_remote(std::string_view path, PlainPath plain = PlainPath::on_default) const;
  /// Throws BadPath if `path` is not on this machine's disks.
  [[nodiscard]] const DiskFileSystem& of(std::string_view path,
                                         PlainPath plain = PlainPath::on_default) const;
  /// Where `path` lies on this machine's disks.
  [[nodiscard]] std::string disk_path(std::string_view path, PlainPath plain = PlainPath::on_default) const;
  [[nodiscard]] const std::optional<HdfsFolder>& hdfs() const { return hdfs_; }

 private:
  [[nodiscard]] const FileSystem& serving(std::string_view path) const;
  /// The URI whose scheme and host say where `path` is: its own, or the default file system's.
  [[nodiscard]] Uri place_of(std::string_view path, PlainPath plain) const;
  [[nodiscard]] std::vector<ListedFile> list_each(std::string_view list, const ListingOptions& options) const;

  std::string default_;
  LocalDisks local_;
  std::optional<HdfsFolder> hdfs_;
  std::shared_ptr<const FileSystem> remote_;
};

}  // namespace faro::storage
