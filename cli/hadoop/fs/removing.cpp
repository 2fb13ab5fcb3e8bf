#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>

#include "cli/hadoop/fs/stage.hpp"
#include "cli/hadoop/fs/totals.hpp"
#include "cli/hadoop/fs/verbs.hpp"
#include "cli/hadoop/hadoop_log.hpp"
#include "conf/table/storage.hpp"
#include "conf/text.hpp"
#include "storage/checked_file.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

namespace fs = std::filesystem;

/// The first line is HDFS's.
constexpr std::string_view root_refusal = "Input/output error\n  Cannot delete the root directory.";

/// In the user's folder of the item's file system.
Item trash_of(const Item& item) {
  const char* const home = ::secure_getenv("HOME");
  if (item.is_local() && (home == nullptr || *home != '/'))
    fail(item.shown, "there is no trash without $HOME. Give -skipTrash to delete it.");
  const std::string path = storage::joined(item.files->absolute(item.is_local() ? home : "."), ".Trash");
  return {item.files, item.origin, path, item.origin + path};
}

void move_to_trash(const Item& item, const Item& trash) {
  if (storage::is_within(item.path, trash.path))
    fail(item.shown, "it holds the trash, so it cannot be moved there. Give -skipTrash to delete it.");
  // As in Hadoop, a name that is taken gains the time. So does a folder above it whose name a file has.
  Item target = trash.child("Current");
  for (std::string_view rest = std::string_view(item.path).substr(1); !rest.empty();) {
    const std::string name(storage::take_name(rest));
    const Item folder = target;
    target = folder.child(name);
    while (target.exists() && (rest.empty() || target.is_link() || !target.is_folder())) {
      const auto now = std::chrono::system_clock::now().time_since_epoch();
      target = folder.child(name + std::to_string(now / std::chrono::milliseconds(1)));
    }
  }
  storage::create_folders(target.parent().disk_path(), {.syncs = item.files->writing().syncs, .umask = 077});
  move_to(item.disk_entry(), target, IfTaken::fail);
  item.sync_name();
  log_line(os::LogLevel::info, "fs.TrashPolicyDefault",
           fmt::format("Moved: '{}' to trash at: {}", os::printable(item.qualified()),
                       os::printable(target.qualified())));
}

/// For -safely: asks before a folder of many files is deleted. The end of stdin means no.
bool is_confirmed(Call& call, const Item& folder) {
  const std::int64_t limit = call.settings.get(conf::storage.safe_delete_limit);
  if (limit <= 0) return true;
  const std::uint64_t files = totals_of(folder).files;
  if (files <= static_cast<std::uint64_t>(limit)) return true;
  call.flush();
  fmt::print(stderr, "Proceed deleting {} files? (Y or N) ", files);
  std::string line;
  std::getline(std::cin, line);
  const std::string answer = conf::lowered(conf::trimmed(line));
  if (answer == "y" || answer == "yes") return true;
  fmt::print(stderr, "Delete aborted at user request.\n");
  return false;
}

/// HDFS checks the modes of a whole tree before it removes any of it. An empty folder needs no rights.
void require_removable(const Item& folder) {
  const auto require_access = [&](const fs::path& path, int rights) {
    if (::access(path.c_str(), rights) != 0) throw os::IoError("remove anything from", path.native(), errno);
  };
  require_access(folder.parent().disk_path(), W_OK | X_OK);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.disk_path()))
    require_access(entry.path().parent_path(), W_OK | X_OK);
}

/// The folder first loses its name in one step, so that a removal which is cut short leaves nothing that a
/// script could take for the whole folder. `stage` is kept for the next folder.
void remove_folder(const Item& folder, std::optional<Stage>& stage) {
  require_removable(folder);
  std::string path = folder.disk_entry();
  try {
    const std::string hidden = Stage::in(folder.parent().disk_path(), stage).new_path();
    if (std::rename(path.c_str(), hidden.c_str()) != 0) throw os::IoError("remove", path, errno);
    path = hidden;
  } catch (const os::IoError& error) {
    if (error.code() == std::errc::operation_not_permitted) throw;
    // A full disk has no room for the stage, and overlayfs cannot rename a folder of a container's image.
    // Then at least the mark of success goes first.
    ::unlink(folder.child("_SUCCESS").disk_entry().c_str());
  }
  folder.sync_name();
  fs::remove_all(path);
}

void remove_one(Call& call, const Item& item, std::optional<Stage>& stage) {
  const Arguments& arguments = call.arguments;
  const bool is_folder = !item.is_link() && item.is_folder();
  if (is_folder && !arguments.has("r") && !arguments.has("R")) fail(item.shown, is_a_folder);
  if (is_folder && call.paths.is_root(item)) fail(item.shown, root_refusal);
  if (call.options.has_trash && !arguments.has("skipTrash")) {
    const Item trash = trash_of(item);
    if (!storage::is_within(trash.path, item.path)) return move_to_trash(item, trash);
  }
  if (is_folder && arguments.has("safely") && !is_confirmed(call, item)) return;
  if (is_folder) {
    remove_folder(item, stage);
  } else {
    fs::remove(item.disk_entry());
  }
  if (item.is_local()) ::unlink(storage::crc_file_of(item.path).c_str());
  item.sync_name();
  call.print(fmt::format("Deleted {}\n", item.shown));
}

}  // namespace

void remove(Call& call) {
  call.arguments.parse({.switches = "f r R skipTrash safely"});
  const bool may_be_missing = call.arguments.has("f");
  const std::vector<Item> items = call.items([&](const std::string& word) {
    // This is what hdfs://node$path becomes if the variable is unset. HDFS would remove the home folder.
    if (names_only_host(word)) fail(word, "Has no path after the host");
    std::vector<Item> matches = call.paths.matches(word);
    return matches.empty() && may_be_missing ? std::vector{call.paths.named(word)} : matches;
  });
  std::optional<Stage> stage;
  for (const Item& item : items) {
    call.attempt(item.shown, [&] {
      if (item.exists()) return remove_one(call, item, stage);
      if (!may_be_missing) fail(item.shown, no_such_file);
    });
  }
}

void remove_folders(Call& call) {
  call.arguments.parse({.switches = "-ignore-fail-on-non-empty"});
  call.for_each(call.items(), [&](const Item& item) {
    if (item.is_link() || !item.is_folder()) fail(item.shown, is_no_folder);
    remove_abandoned_stages(item.disk_path());
    if (!fs::is_empty(item.disk_path())) {
      if (!call.arguments.has("-ignore-fail-on-non-empty")) fail(item.shown, "Directory is not empty");
      return;
    }
    if (call.paths.is_root(item)) fail(item.shown, root_refusal);
    fs::remove(item.disk_entry());
    item.sync_name();
  });
}

void expunge(Call& call) {
  call.arguments.parse({.fewest = 0, .most = 2, .switches = "immediate", .with_values = "fs"});
  if (!call.arguments.has("immediate")) return;
  const std::string file_system = call.arguments.value("fs").value_or("");
  const Item current = trash_of(call.paths.named(file_system.empty() ? "/" : file_system)).child("Current");
  if (!current.exists()) return;
  fs::remove_all(current.disk_entry());
  current.sync_name();
}

}  // namespace faro::cli::fs_shell
