#include "storage/background_sync.hpp"

#include <memory>
#include <utility>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::storage {
namespace {

/// Each holds a thread and a descriptor.
constexpr std::size_t most_syncs = 16;

/// A file must be opened to be synced, even one that a script has made unreadable.
os::File open_to_sync(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) throw os::IoError("examine", path, errno);
  if ((status.st_mode & S_IRUSR) != 0) return os::File::open(path);
  set_mode(path, status.st_mode | S_IRUSR);
  os::File file = os::File::open(path);
  set_mode(path, status.st_mode);
  return file;
}

}  // namespace

void BackgroundSync::add_files_in(const std::string& folder) {
  if (!is_on_) return;
  for (const os::FolderEntry& entry : os::list_folder(folder)) {
    const std::string path = joined(folder, entry.name);
    if (entry.is_folder) add_files_in(path);
    if (!entry.is_file) continue;
    wait_until_left(most_syncs - 1);
    // If no thread can be started, std::async defers the call until it is waited for.
    syncs_.push_back(std::async([file = std::make_shared<os::File>(open_to_sync(path))] { file->sync(); }));
  }
}

void BackgroundSync::wait_until_left(std::size_t count) {
  while (syncs_.size() > count) {
    std::future<void> oldest = std::move(syncs_.front());
    syncs_.pop_front();
    oldest.get();
  }
}

}  // namespace faro::storage
