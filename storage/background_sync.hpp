#pragma once

#include <deque>
#include <future>
#include <string>

#include "storage/options.hpp"

namespace faro::storage {

/// Syncs finished files on threads of its own, so that their writer can start on its next file meanwhile.
class BackgroundSync {
 public:
  /// Without `options.syncs`, it does nothing.
  explicit BackgroundSync(const WriteOptions& options) : is_on_(options.syncs) {}

  /// Opens each file in and below `folder`, which may be renamed as soon as this returns. It waits only if
  /// many syncs are under way, and may throw the IoError of an earlier one.
  void add_files_in(const std::string& folder);
  /// Returns when every file is on the disk. Throws IoError.
  void wait() { wait_until_left(0); }

 private:
  void wait_until_left(std::size_t count);

  bool is_on_;
  std::deque<std::future<void>> syncs_;
};

}  // namespace faro::storage
