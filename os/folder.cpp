#include "os/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>

#include "os/error.hpp"
#include "os/random.hpp"

namespace faro::os {
namespace {

// NFS locks only a file that is open for writing, so the folder itself cannot be the lock.
constexpr std::string_view lock_name = ".lock";

std::string lock_path(const std::string& folder) { return folder + "/" + std::string(lock_name); }

bool is_named(const Descriptor& file, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(file.get(), &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

/// False if the folder vanished meanwhile.
bool ensure_own_folder(const std::string& path) {
  if (::mkdir(path.c_str(), 0700) == 0) return true;
  if (errno != EEXIST) throw IoError("create the folder", path, errno);
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return false;
  if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid()) {
    throw Error(printable(path) +
                " is in the way, and is not a folder of yours. Remove it if no job uses it.");
  }
  return true;
}

}  // namespace

std::vector<FolderEntry> list_folder(const std::string& path) {
  const auto close = [](DIR* folder) { ::closedir(folder); };
  const std::unique_ptr<DIR, decltype(close)> folder(::opendir(path.c_str()));
  if (!folder) throw IoError("list", path, errno);
  std::vector<FolderEntry> entries;
  for (;;) {
    errno = 0;
    const dirent* const entry = ::readdir(folder.get());
    if (entry == nullptr && errno != 0) throw IoError("list", path, errno);
    if (entry == nullptr) return entries;
    const std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    struct stat status{};
    status.st_mode = DTTOIF(entry->d_type);
    if (entry->d_type == DT_UNKNOWN) ::lstat((path + "/" + name).c_str(), &status);
    entries.push_back({name, S_ISDIR(status.st_mode), S_ISREG(status.st_mode)});
  }
}

std::vector<FolderEntry> list_if_possible(const std::string& path) {
  try {
    return list_folder(path);
  } catch (const IoError&) {
    return {};
  }
}

void make_folder(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) != 0) throw IoError("create the folder", path, errno);
}

bool exists(const std::string& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0;
}

void remove_tree(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return;
  if (!S_ISDIR(status.st_mode)) {
    ::unlink(path.c_str());
    return;
  }
  if ((status.st_mode & S_IRWXU) != S_IRWXU) ::chmod(path.c_str(), S_IRWXU);
  for (const FolderEntry& entry : list_if_possible(path)) remove_tree(path + "/" + entry.name);
  ::rmdir(path.c_str());
}

std::optional<LockedFolder> LockedFolder::claim(const std::string& path) {
  // A former owner may be removing the folder at any step here. Then it is made anew.
  constexpr int most_tries = 100;
  const std::string lock_file = lock_path(path);
  for (int tries = 0; tries < most_tries; ++tries) {
    if (!ensure_own_folder(path)) continue;
    Descriptor lock(::open(lock_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
    if (!lock && errno == ENOENT) continue;
    if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
      const int reason = errno;
      if (reason == EWOULDBLOCK) return std::nullopt;
      ::rmdir(path.c_str());
      throw IoError("lock", path, reason);
    }
    if (!is_named(lock, lock_file)) continue;
    LockedFolder folder(path, std::move(lock));
    folder.clear();
    return folder;
  }
  return std::nullopt;
}

LockedFolder LockedFolder::create(const std::string& parent, const std::string& prefix) {
  // Another process's sweep may get hold of a new folder first.
  for (int tries = 0; tries < 3; ++tries) {
    if (auto folder = claim(parent + "/" + prefix + random_name())) return std::move(*folder);
  }
  throw IoError("lock a new folder in", parent, EWOULDBLOCK);
}

void LockedFolder::sweep(const std::string& parent, const std::string& prefix) {
  const std::size_t name_size = prefix.size() + random_name().size();
  for (const FolderEntry& entry : list_if_possible(parent)) {
    if (!entry.is_folder || !entry.name.starts_with(prefix) || entry.name.size() != name_size) continue;
    const std::string path = parent + "/" + entry.name;
    // Without a lock file it was kept on purpose, or its owner died before putting anything in it.
    if (!exists(lock_path(path))) {
      ::rmdir(path.c_str());
      continue;
    }
    try {
      claim(path);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): another user's folder is theirs to sweep.
    }
  }
}

LockedFolder::~LockedFolder() {
  if (!lock_) return;
  clear();
  keep();
  if (::rmdir(path_.c_str()) == 0) return;
  // What could not be removed gets its lock file back, so that a later sweep tries again.
  const Descriptor mark(::open(lock_path(path_).c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
}

bool LockedFolder::is_empty() const {
  return std::ranges::all_of(list_if_possible(path_),
                             [](const FolderEntry& entry) { return entry.name == lock_name; });
}

void LockedFolder::keep() {
  ::unlink(lock_path(path_).c_str());
  lock_.reset();
}

void LockedFolder::clear() const {
  for (const FolderEntry& entry : list_if_possible(path_)) {
    if (entry.name != lock_name) remove_tree(path_ + "/" + entry.name);
  }
}

}  // namespace faro::os
