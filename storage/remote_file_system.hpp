#pragma once

#include <string>
#include <vector>

#include "storage/file_system.hpp"

namespace faro::storage {

/// The file systems that system calls do not reach, such as HDFS and object stores. yarn/files implements it
/// with Hadoop's client. Thread-safe.
///
/// Except in list_inputs(), a path is taken literally. A file that is missing is an IoError with ENOENT, and
/// a scheme that cannot be used is BadSettings. While a blocked SIGINT, SIGTERM or SIGHUP is pending, calls
/// throw Interrupted, except those that publish an output.
class RemoteFileSystem : public FileSystem {
 public:
  enum class Kind { missing, file, folder };
  struct Entry {
    /// With its scheme and host.
    std::string uri;
    Kind kind = Kind::missing;
  };

  [[nodiscard]] virtual Entry find(const std::string& path) const = 0;
  /// Hidden entries are included.
  [[nodiscard]] virtual std::vector<Entry> entries_in(const std::string& folder) const = 0;
  virtual void create_folder(const std::string& path) const = 0;

  /// Creates a hidden staging folder beside `output`, and the missing parents of both. Returns the folder to
  /// fill. There is one at a time, and it is removed if this process ends first, even by SIGKILL.
  [[nodiscard]] virtual std::string stage(const std::string& output) const = 0;
  virtual void discard_stage() const = 0;
  /// Renames the staged folder to the output. False if the output exists, which is then left as it is. Where
  /// a rename is not atomic, the folder's _SUCCESS is moved last.
  [[nodiscard]] virtual bool publish_stage() const = 0;

  // The rest is for --overwrite, whose rules are in overwriting.hpp. An `output` has its scheme.

  /// Brings back an output that a crash has left half replaced. Throws OutputExists if `output` exists and
  /// may not be replaced, as on a file system where a rename is not atomic.
  virtual void prepare_to_replace(const std::string& output) const = 0;
  /// Throws OutputExists if one of `files` lies in `output`, under whatever name.
  virtual void require_no_input_in(const std::string& output,
                                   const std::vector<std::string>& files) const = 0;
  /// Puts the folder `staged` in the place of `output`. If it throws, the old output is where it was.
  virtual void replace(const std::string& staged, const std::string& output) const = 0;
};

}  // namespace faro::storage
