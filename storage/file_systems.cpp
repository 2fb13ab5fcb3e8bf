#include "storage/file_systems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "storage/glob.hpp"
#include "storage/path.hpp"

namespace faro::storage {
namespace {

std::string_view remedy_for(const Uri& uri) {
  if (uri.scheme == "file") return "";
  if (uri.scheme == "hdfs")
    return " Only a job's input, output and shipped files can be on HDFS, unless faro.hdfs.root names a "
           "folder for it.";
  return " Only a job's input, output and shipped files can be on other file systems.";
}

}  // namespace

FileSystems::FileSystems(const StorageOptions& options, std::shared_ptr<const FileSystem> remote)
    : default_(options.default_file_system),
      local_(options.writing, is_local(parse_uri(default_)), options.checks_crc_files),
      remote_(std::move(remote)) {
  if (!options.hdfs_root.empty()) hdfs_.emplace(local_path(options.hdfs_root), options.user, options.writing);
}

Uri FileSystems::place_of(std::string_view path, PlainPath plain) const {
  const Uri given = parse_uri(path);
  return given.scheme.empty() && plain == PlainPath::on_default ? parse_uri(default_) : given;
}

bool FileSystems::is_remote(std::string_view path, PlainPath plain) const {
  const std::string scheme = place_of(path, plain).scheme;
  return !scheme.empty() && scheme != "file" && !(scheme == "hdfs" && hdfs_);
}

const FileSystem& FileSystems::serving(std::string_view path) const {
  if (remote_ && is_remote(path)) return *remote_;
  return of(path);
}

const DiskFileSystem& FileSystems::of(std::string_view path, PlainPath plain) const {
  const Uri uri = place_of(path, plain);
  if (is_local(uri)) return local_;
  if (uri.scheme == "hdfs" && hdfs_) return *hdfs_;
  const bool is_on_default = parse_uri(path).scheme.empty();
  throw BadPath(fmt::format(
      "{} is not on this machine's disks{}. Give a local path as file:///path.{}", os::printable(path),
      is_on_default ? ", since fs.defaultFS has the scheme " + uri.scheme : "", remedy_for(uri)));
}

void FileSystems::check_unchanged(const std::vector<ListedFile>& files) const {
  // Each file system gets its files together, so that a remote one can check many at once.
  std::map<const FileSystem*, std::vector<ListedFile>> shares;
  for (const ListedFile& file : files) shares[&serving(file.path)].push_back(file);
  for (const auto& [file_system, share] : shares) file_system->check_unchanged(share);
}

std::string FileSystems::disk_path(std::string_view path, PlainPath plain) const {
  const DiskFileSystem& files = of(path, plain);
  return files.disk_path(files.absolute(path));
}

std::vector<ListedFile> FileSystems::list_inputs(const std::vector<std::string>& globs,
                                                 const ListingOptions& options) const {
  std::vector<ListedFile> files;
  for (const std::string& list : globs)
    std::ranges::move(list_each(list, options), std::back_inserter(files));
  return files;
}

std::vector<ListedFile> FileSystems::list_each(std::string_view list, const ListingOptions& options) const {
  std::vector<ListedFile> files;
  try {
    for (const std::string_view glob : split_path_list(list))
      std::ranges::move(serving(glob).list_inputs({std::string(glob)}, options), std::back_inserter(files));
    return files;
  } catch (const BadPath& as_globs) {
    try {
      // Retry as a literal name: a shell passes names such as "a,b.txt" and "copy[1].txt", which are not
      // meant as patterns.
      return serving(list).list_inputs({glob_for(list)}, options);
    } catch (const BadPath&) {
      throw BadPath(as_globs.what());
    }
  }
}

}  // namespace faro::storage
