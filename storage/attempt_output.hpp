#pragma once

#include <memory>
#include <set>
#include <string>

#include "faro/byte_stream.hpp"
#include "storage/options.hpp"

namespace faro::storage {

/// The folder in which one attempt writes its parts, and its own code or scripts any side files. Whoever
/// commits them syncs them, with a BackgroundSync.
class AttemptOutput {
 public:
  /// `folder` is empty, has the mode of a new folder, and is inside a private one.
  AttemptOutput(std::string folder, WriteOptions options);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  std::unique_ptr<ByteSink> create(const std::string& name);
  /// Gives the side files their modes. Nothing may write to the folder from here on.
  void finish() const;

 private:
  void finish_below(const std::string& folder) const;
  void apply_umask(const std::string& path) const;

  std::string folder_;
  WriteOptions options_;
  /// The permission bits that the process's umask allows.
  mode_t usual_rights_ = 0;
  std::set<std::string> parts_;
};

}  // namespace faro::storage
