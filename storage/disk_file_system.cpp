#include "storage/disk_file_system.hpp"

#include <algorithm>
#include <filesystem>

#include "storage/glob.hpp"
#include "storage/input_file.hpp"
#include "storage/input_listing.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::storage {

std::vector<ListedFile> DiskFileSystem::list_inputs(const std::vector<std::string>& globs,
                                                    const ListingOptions& options) const {
  return list_disk_inputs(*this, globs, options);
}

void DiskFileSystem::check_unchanged(const std::vector<ListedFile>& files) const {
  for (const ListedFile& file : files) {
    struct stat now{};
    // A missing file is not an error here. Removal after the read did no harm, and removal before it has
    // already failed the map.
    if (::stat(disk_path(absolute(file.path)).c_str(), &now) == 0 && version_of(now) != file.version)
      refuse_changed(file.path);
  }
}

std::unique_ptr<RandomAccessSource> DiskFileSystem::open(const std::string& uri) const {
  return open_input_file(disk_path(absolute(uri)));
}

std::unique_ptr<ByteSink> DiskFileSystem::create(const std::string& uri) const {
  return create_file(disk_entry(absolute(uri)), writing_);
}

std::string DiskFileSystem::absolute(std::string_view uri) const {
  const std::string_view path = parse_uri(uri).path;
  return resolve(start_of(path), path);
}

std::set<std::string> DiskFileSystem::match(std::string_view glob) const {
  std::set<std::string> paths;
  for (const std::string& pattern : expand_braces(parse_uri(glob).path)) {
    for (std::string& path : match_below(start_of(pattern), pattern)) paths.insert(std::move(path));
  }
  return paths;
}

bool DiskFileSystem::exists(const std::string& path) const {
  struct stat status{};
  return ::lstat(disk_entry(path).c_str(), &status) == 0 ||
         (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG);
}

std::vector<std::string> DiskFileSystem::names_in(const std::string& path) const {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(disk_path(path), failure), end; !failure && entry != end;
       entry.increment(failure)) {
    names.push_back(entry->path().filename());
  }
  if (failure && failure.value() != ENOENT && failure.value() != ENOTDIR)
    throw os::IoError("list", qualified(path), failure);
  std::ranges::sort(names);
  return names;
}

std::string DiskFileSystem::disk_entry(const std::string& path) const {
  return joined(disk_path(parent_of(path)), name_of(path));
}

std::string DiskFileSystem::resolve(std::string folder, std::string_view relative) const {
  while (!relative.empty()) {
    const std::string_view name = take_name(relative);
    if (name != ".") folder = name == ".." ? above(folder) : joined(folder, name);
  }
  return folder;
}

std::string DiskFileSystem::start_of(std::string_view plain_path) const {
  return plain_path.starts_with('/') ? "/" : working_folder();
}

/// The existing paths below `start` that match a pattern with no braces.
std::vector<std::string> DiskFileSystem::match_below(const std::string& start,
                                                     std::string_view pattern) const {
  std::vector<std::string> paths{start};
  while (!pattern.empty()) {
    const NamePattern name_pattern(take_name(pattern));
    std::vector<std::string> deeper;
    for (const std::string& folder : paths) {
      if (!name_pattern.has_wildcard()) {
        deeper.push_back(resolve(folder, name_pattern.literal()));
        continue;
      }
      for (const std::string& name : names_in(folder)) {
        if (name_pattern.matches(name)) deeper.push_back(joined(folder, name));
      }
    }
    paths = std::move(deeper);
  }
  std::erase_if(paths, [&](const std::string& path) { return !exists(path); });
  return paths;
}

}  // namespace faro::storage
