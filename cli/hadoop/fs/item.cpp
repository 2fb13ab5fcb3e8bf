#include "cli/hadoop/fs/item.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "cli/hadoop/fs/stage.hpp"
#include "storage/checked_file.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

namespace fs = std::filesystem;

std::string as_uri(std::string_view path) {
  std::string uri;
  for (const unsigned char byte : path) {
    const bool is_escaped =
        byte <= ' ' || byte == 0x7f ||
        std::string_view("\"#%<>?[\\]^`{|}").find(static_cast<char>(byte)) != std::string_view::npos;
    uri += is_escaped ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
  }
  return uri;
}

}  // namespace

std::string quoted(std::string_view path) { return fmt::format("`{}'", os::printable(path)); }

void fail(std::string_view path, std::string_view cause) {
  throw Failure(fmt::format("{}: {}", fs_shell::quoted(path), cause));
}

std::string Item::name() const { return storage::name_of(path); }

struct stat Item::status() const {
  struct stat status{};
  if (::stat(disk_path().c_str(), &status) != 0) fail(shown, std::generic_category().message(errno));
  if (S_ISDIR(status.st_mode)) status.st_size = 0;
  return status;
}

bool Item::is_folder() const { return fs::is_directory(disk_path()); }

bool Item::is_link() const { return path != "/" && fs::is_symlink(disk_entry()); }

bool Item::is_stream() const {
  // A link such as /dev/fd/3 stands for an open descriptor, even where that is of a plain file.
  const bool is_system_path =
      path.starts_with("/proc/") || (path.starts_with("/dev/") && !path.starts_with("/dev/shm/"));
  return fs::is_other(disk_path()) || (is_local() && is_system_path && is_link() && !is_folder());
}

bool Item::looks_like_folder() const {
  const std::string last = storage::name_of(shown);
  return last.empty() || last == "." || last == "..";
}

Item Item::parent() const {
  const std::string above = storage::parent_of(path);
  return {files, origin, above, origin + above};
}

Item Item::child(const std::string& name) const {
  return {files, origin, storage::joined(path, name), shown == "." ? name : storage::joined(shown, name)};
}

std::vector<Item> Item::children() const {
  std::vector<std::string> names = files->names_in(path);
  std::ranges::sort(names, [](const std::string& left, const std::string& right) {
    return std::ranges::lexicographical_compare(left, right, std::less<signed char>());
  });
  std::vector<Item> items;
  for (const std::string& name : names) {
    if (!hides(name)) items.push_back(child(name));
  }
  return items;
}

bool Item::hides(std::string_view name) const {
  const bool is_staged_output = name.starts_with('.') && name.ends_with(".faro-staging");
  return is_staged_output || name.starts_with(Stage::prefix) || (is_local() && storage::is_crc_file(name));
}

void Item::sync_name() const { storage::sync_folder(parent().disk_path(), files->writing()); }

void Item::require_parent() const {
  if (looks_like_folder() ? exists() : parent().exists()) return require_no_file_above();
  fail(shown, shown == qualified() ? std::string(no_such_file)
                                   : fmt::format("{}: {}", no_such_file, fs_shell::quoted(qualified())));
}

void Item::require_no_file_above() const {
  Item above = parent();
  while (above.path != "/" && !above.exists()) above = above.parent();
  if (!above.is_folder()) throw Failure(os::printable(above.path) + " (is not a directory)");
}

void Item::create_parents() const {
  require_no_file_above();
  storage::create_folders(parent().disk_path(), files->writing());
}

void sort_by_uri(std::vector<Item>& items) {
  std::multimap<std::string, Item> sorted;
  for (Item& item : items) {
    std::string uri = as_uri(item.path);
    sorted.emplace(std::move(uri), std::move(item));
  }
  items.clear();
  for (auto& [uri, item] : sorted) items.push_back(std::move(item));
}

bool lies_within(const std::string& folder, const std::string& inner) {
  return storage::is_within(fs::weakly_canonical(folder), fs::weakly_canonical(inner));
}

}  // namespace faro::cli::fs_shell
