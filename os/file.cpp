#include "os/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "os/access.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"

namespace faro::os {
namespace {

File open_with(const std::string& path, int flags, mode_t mode, std::string_view action) {
  Descriptor descriptor(uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, mode); }));
  if (!descriptor) throw IoError(action, path, errno);
  return {std::move(descriptor), path};
}

LockedFolder stage_beside(const std::string& path) {
  const std::string folder = std::filesystem::absolute(path).parent_path();
  const std::string prefix = ".faro-";
  LockedFolder::sweep(folder, prefix);
  try {
    return LockedFolder::create(folder, prefix);
  } catch (const IoError& error) {
    throw IoError("create", path, error.code());
  }
}

}  // namespace

File File::open(const std::string& path) { return open_with(path, O_RDONLY, 0, "open"); }

File File::create(const std::string& path, mode_t mode) {
  return open_with(path, O_RDWR | O_CREAT | O_EXCL, mode, "create");
}

std::size_t File::read(std::span<char> into) {
  const ssize_t got = uninterrupted([&] { return ::read(descriptor(), into.data(), into.size()); });
  if (got < 0) throw IoError("read", path_, errno);
  return static_cast<std::size_t>(got);
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = uninterrupted([&] {
      return ::pread(descriptor(), into.data() + done, into.size() - done, static_cast<off_t>(offset + done));
    });
    if (got < 0) throw IoError("read", path_, errno);
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  return done;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = uninterrupted([&] { return ::write(descriptor(), bytes.data(), bytes.size()); });
    if (put < 0) throw IoError("write", path_, errno);
    bytes.remove_prefix(static_cast<std::size_t>(put));
  }
}

void File::sync() {
  if (uninterrupted([&] { return ::fsync(descriptor()); }) != 0) throw IoError("sync", path_, errno);
}

void File::close() {
  // Linux releases the descriptor even when close() is interrupted.
  if (descriptor_ && ::close(descriptor_.release()) != 0 && errno != EINTR)
    throw IoError("close", path_, errno);
}

struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor(), &status) != 0) throw IoError("examine", path_, errno);
  return status;
}

std::uint64_t File::size() const { return static_cast<std::uint64_t>(status().st_size); }

std::size_t RangeSource::read(std::span<char> into) {
  const std::size_t wanted = std::min<std::uint64_t>(into.size(), left_);
  const std::size_t got = file_.read_at(offset_, into.first(wanted));
  if (got < wanted) {
    throw CorruptData(file_.name(), offset_ + got, fmt::format("the file ends {} bytes early", left_ - got));
  }
  offset_ += got;
  left_ -= got;
  return got;
}

std::string read_file(const std::string& path, std::size_t limit) {
  File file = File::open(path);
  std::string bytes;
  std::string block(std::size_t{16} << 10, '\0');
  while (const std::size_t got = file.read(block)) {
    if (got > limit - bytes.size()) {
      throw CorruptData(fmt::format("{} is larger than the limit of {} bytes", printable(path), limit));
    }
    bytes.append(block, 0, got);
  }
  return bytes;
}

void replace_file(const std::string& path, std::string_view bytes, mode_t mode) {
  struct stat old{};
  const bool replaces = ::lstat(path.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    File target = open_with(path, O_WRONLY | O_CREAT | O_TRUNC, mode, "write");
    target.write(bytes);
    target.close();
    return;
  }
  const LockedFolder stage = stage_beside(path);
  const std::string staged = stage.path() + "/new";
  Descriptor descriptor(::open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!descriptor) throw IoError("create", path, errno);
  File file(std::move(descriptor), path);
  if (replaces) keep_access(file.descriptor(), old);
  file.write(bytes);
  file.close();
  if (::rename(staged.c_str(), path.c_str()) != 0) throw IoError("replace", path, errno);
}

void make_directories(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw IoError("create the folder", path, failure);
}

void sync_directory(const std::string& path) { File::open(path).sync(); }

}  // namespace faro::os
