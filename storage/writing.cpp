#include "storage/writing.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "storage/path.hpp"
#include "storage/preallocation.hpp"

namespace faro::storage {
namespace {

enum class Role { file, part };

class OutputFile final : public ByteSink {
 public:
  OutputFile(const std::string& path, const WriteOptions& options, Role role)
      : file_(os::File::create(path, DEFFILEMODE & ~options.umask.value_or(0))),
        syncs_(options.syncs),
        role_(role) {
    // open() also applied the process's umask, which may have removed more permissions.
    if (options.umask && ::fchmod(file_.descriptor(), DEFFILEMODE & ~*options.umask) != 0)
      throw os::IoError("set the mode of", path, errno);
  }

  void write(std::string_view bytes) override {
    preallocate(file_, size_, size_ + bytes.size());
    file_.write(bytes);
    size_ += static_cast<off_t>(bytes.size());
    if (syncs_ && size_ - written_back_ >= write_back_step) start_write_back();
  }

  void close() override {
    trim_preallocation(file_, size_);
    if (std::exchange(syncs_, false) && role_ == Role::file) file_.sync();
    file_.close();
  }

 private:
  static constexpr off_t write_back_step = off_t{4} << 20;
  static constexpr off_t cached_tail = off_t{32} << 20;

  /// Starts write-back of whole `write_back_step`s only, so that no page is written twice. A failure is
  /// ignored, since fsync reports it later.
  void start_write_back() {
    const off_t end = size_ - size_ % write_back_step;
    ::sync_file_range(file_.descriptor(), written_back_, end - written_back_, SYNC_FILE_RANGE_WRITE);
    if (role_ == Role::part && end > cached_tail)
      drop_pages(std::max<off_t>(written_back_ - cached_tail, 0), end - cached_tail);
    written_back_ = end;
  }

  /// Lets the next writes reuse these pages, which is cheaper than taking fresh ones or evicting the map
  /// outputs. The kernel keeps those that are not on the disk yet, so on a slow disk the part stays cached.
  void drop_pages(off_t from, off_t to) const {
    ::posix_fadvise(file_.descriptor(), from, to - from, POSIX_FADV_DONTNEED);
  }

  os::File file_;
  bool syncs_;
  Role role_;
  off_t size_ = 0;
  off_t written_back_ = 0;
};

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace

std::unique_ptr<ByteSink> create_file(const std::string& path, const WriteOptions& options) {
  return std::make_unique<OutputFile>(path, options, Role::file);
}

std::unique_ptr<ByteSink> create_part(const std::string& path, const WriteOptions& options) {
  return std::make_unique<OutputFile>(path, options, Role::part);
}

void create_folder(const std::string& path, const WriteOptions& options) {
  os::make_folder(path, ACCESSPERMS & ~options.umask.value_or(0));
  set_folder_mode(path, options);
}

void create_folders(const std::string& path, const WriteOptions& options) {
  if (is_folder(path)) return;
  if (path != "/") create_folders(parent_of(path), options);
  try {
    create_folder(path, options);
  } catch (const os::IoError& error) {
    if (error.code() != std::errc::file_exists) throw;
    // Another job may have made it meanwhile.
    if (!is_folder(path)) throw os::IoError("create the folder", path, ENOTDIR);
  }
  sync_folder(parent_of(path), options);
}

void set_mode(const std::string& path, mode_t mode) {
  if (::chmod(path.c_str(), mode & ALLPERMS) != 0) throw os::IoError("set the mode of", path, errno);
}

void set_folder_mode(const std::string& path, const WriteOptions& options) {
  if (!options.umask) return;
  // The set-group-ID bit, which a folder gets from its parent, stays.
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 ||
      ::chmod(path.c_str(), (status.st_mode & S_ISGID) | (ACCESSPERMS & ~*options.umask)) != 0) {
    throw os::IoError("set the mode of", path, errno);
  }
}

int rename_to_new(const std::string& from, const std::string& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL) return -1;
  // NFS lacks RENAME_NOREPLACE. After this check, a plain rename can replace only a file or an empty folder
  // that was created in between.
  if (!os::exists(to)) return std::rename(from.c_str(), to.c_str());
  errno = EEXIST;
  return -1;
}

void sync_folder(const std::string& path, const WriteOptions& options) {
  if (!options.syncs) return;
  try {
    os::sync_directory(path);
  } catch (const os::IoError& error) {
    // A folder that is writable but not readable cannot be opened for fsync, so fall back to sync(2).
    if (error.code() == std::errc::permission_denied) return ::sync();
    // Some network and FUSE file systems cannot sync a folder.
    if (error.code() != std::errc::invalid_argument && error.code() != std::errc::not_supported) throw;
  }
}

void sync_folders(const std::string& path, const WriteOptions& options) {
  if (!options.syncs) return;
  for (const os::FolderEntry& entry : os::list_folder(path)) {
    if (entry.is_folder) sync_folders(joined(path, entry.name), options);
  }
  sync_folder(path, options);
}

}  // namespace faro::storage
