#pragma once

#include <string>

#include "storage/remote_file_system.hpp"

namespace faro::storage {

/// A job's output on a remote file system. The job assembles it on a local disk, so nothing of it is remote
/// until the job has succeeded. `remote` must outlive this object.
class RemoteOutput {
 public:
  /// Throws OutputExists if anything has the name `output`, unless `overwrites` allows it to be replaced.
  RemoteOutput(const RemoteFileSystem& remote, const std::string& output, bool overwrites);

  [[nodiscard]] const std::string& uri() const { return uri_; }
  /// Creates the missing parents. Throws BadSettings unless the output could be created now, so that a job
  /// does not run in vain.
  void require_writable() const;
  /// Copies the local `folder` into a hidden sibling of the output, and renames that. Throws OutputExists if
  /// the output has appeared meanwhile.
  void publish(const std::string& folder) const;

 private:
  void move_into_place(const std::string& staged) const;

  const RemoteFileSystem& remote_;
  std::string uri_;
  bool overwrites_;
};

}  // namespace faro::storage
