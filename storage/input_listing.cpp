#include "storage/input_listing.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "os/file.hpp"
#include "storage/input_file.hpp"
#include "storage/path.hpp"

namespace faro::storage {
namespace {

template <class Error = os::BadSettings>
[[noreturn]] void refuse(std::string_view path, std::string_view cause) {
  throw Error(fmt::format("the input {} {}", os::printable(path), cause));
}

[[noreturn]] void refuse_unreadable(std::string_view path, int error_number) {
  refuse(path, "cannot be read: " + std::generic_category().message(error_number));
}

bool is_hidden(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with('_') || name.starts_with('.');
}

/// A name such as /dev/stdin means another file in each process.
bool differs_by_process(const std::string& disk_path) {
  return disk_path == "/dev/stdin" || disk_path.starts_with("/dev/fd/") ||
         disk_path.starts_with("/proc/self/");
}

std::string for_any_process(const std::string& path) {
  std::error_code failure;
  std::string file = std::filesystem::canonical(path, failure);
  if (failure) refuse(path, "is a file without a name, which workers cannot open. Save it to a file first.");
  return file;
}

class Listing {
 public:
  Listing(const DiskFileSystem& files, const ListingOptions& options) : files_(files), options_(options) {}

  void add_matches(std::string_view glob) {
    std::set<std::string> paths = files_.match(glob);
    if (paths.empty()) {
      const bool is_pattern = glob.find_first_of("*?[{") != std::string_view::npos;
      refuse<BadPath>(glob, is_pattern ? "matches no file" : "does not exist" + where(glob));
    }
    std::erase_if(paths, is_hidden);
    if (paths.empty())
      refuse<BadPath>(glob, "is hidden: as in Hadoop, names that start with _ or . are not read");
    for (const std::string& path : paths) add(path);
  }

  std::vector<ListedFile> take() { return std::move(listed_); }

 private:
  /// Says where a plain path was looked for, if that was not among the local files.
  [[nodiscard]] std::string where(std::string_view glob) const {
    const std::string uri = files_.qualified(files_.absolute(glob));
    if (!parse_uri(glob).scheme.empty() || parse_uri(uri).scheme.empty()) return {};
    return fmt::format(" as {}. A local path needs file: in front.", os::printable(uri));
  }

  void add(const std::string& path) {
    const std::string disk_path = files_.disk_path(path);
    const std::string uri = files_.qualified(path);
    struct stat status{};
    if (::stat(disk_path.c_str(), &status) != 0) refuse_unreadable(uri, errno);
    if (S_ISDIR(status.st_mode)) return add_folder(path, status);
    if (!S_ISREG(status.st_mode)) {
      refuse(uri, S_ISFIFO(status.st_mode)
                      ? "is a pipe in a folder or a glob. To read it, name it as an input by itself."
                      : "is a socket or a device. To read it, give - as the input, and redirect stdin.");
    }
    if (::access(disk_path.c_str(), R_OK) != 0) refuse_unreadable(uri, errno);
    if (char byte = 0; status.st_size == 0 && os::File::open(disk_path).read({&byte, 1}) != 0)
      refuse(uri, "has bytes but no size, so it cannot be split. Copy it to a plain file first.");
    listed_.push_back({.path = differs_by_process(disk_path) ? files_.qualified(for_any_process(path)) : uri,
                       .size = static_cast<std::uint64_t>(status.st_size),
                       .block_size = options_.block_size,
                       .version = version_of(status)});
  }

  void add_folder(const std::string& path, const struct stat& status) {
    if (!open_folders_.empty() && !options_.recursive) {
      if (options_.ignores_subfolders) return;
      refuse(files_.qualified(path),
             "is a folder inside an input folder. To read it, set "
             "mapreduce.input.fileinputformat.input.dir.recursive=true.");
    }
    const std::pair identity(status.st_dev, status.st_ino);
    if (!open_folders_.insert(identity).second)
      refuse(files_.qualified(path), "is a link to a folder that holds it");
    for (const std::string& name : files_.names_in(path)) {
      if (!is_hidden(name)) add(joined(path, name));
    }
    open_folders_.erase(identity);
  }

  const DiskFileSystem& files_;
  const ListingOptions& options_;
  std::set<std::pair<dev_t, ino_t>> open_folders_;
  std::vector<ListedFile> listed_;
};

}  // namespace

std::vector<ListedFile> list_disk_inputs(const DiskFileSystem& files, const std::vector<std::string>& globs,
                                         const ListingOptions& options) {
  Listing listing(files, options);
  for (const std::string& glob : globs) {
    try {
      listing.add_matches(glob);
    } catch (const os::IoError& error) {
      refuse(glob, fmt::format("cannot be read: {}", error.what()));
    }
  }
  return listing.take();
}

}  // namespace faro::storage
