#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "faro/byte_stream.hpp"
#include "storage/options.hpp"

namespace faro::storage {

/// One file of a job's input, as it was when it was listed.
struct ListedFile {
  /// Absolute. It has a scheme, unless the file is local and the local disks are the default file system.
  std::string path;
  std::uint64_t size = 0;
  std::uint64_t block_size = 0;
  /// Differs once the file has changed. Empty where the file system cannot tell.
  std::string version = {};
};

/// The file operations that a job needs. Paths are as users give them, with or without a scheme.
///
/// To add a file system, implement this class, or DiskFileSystem if system calls reach its files, and
/// register its scheme in FileSystems. Any other scheme goes to a RemoteFileSystem.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// The files that `globs` name, by the rules of Hadoop's FileInputFormat. BadSettings names a glob that
  /// gives no input.
  [[nodiscard]] virtual std::vector<ListedFile> list_inputs(const std::vector<std::string>& globs,
                                                            const ListingOptions& options) const = 0;
  /// Throws CorruptData if the file system can tell that one of `files` has changed since it was listed.
  virtual void check_unchanged(const std::vector<ListedFile>& /*files*/) const {}

  [[nodiscard]] virtual std::unique_ptr<RandomAccessSource> open(const std::string& path) const = 0;
  /// Throws if the file exists.
  [[nodiscard]] virtual std::unique_ptr<ByteSink> create(const std::string& path) const = 0;
};

}  // namespace faro::storage
