#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "cli/hadoop/fs/verbs.hpp"
#include "storage/checked_file.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

constexpr timespec now{.tv_sec = 0, .tv_nsec = UTIME_NOW};
constexpr timespec unchanged{.tv_sec = 0, .tv_nsec = UTIME_OMIT};

/// As Call::for_each(), for items that need not exist.
void for_each_name(Call& call, const Call::Action& action) {
  for (const Item& item : call.items()) call.attempt(item.shown, [&] { action(item); });
}

void create_empty(const Item& item) {
  item.require_parent();
  item.files->create(item.path)->close();
  if (item.is_local()) ::unlink(storage::crc_file_of(item.path).c_str());
  item.sync_name();
}

void set_times(const Item& item, timespec accessed, timespec modified) {
  const std::array times{accessed, modified};
  if (::utimensat(AT_FDCWD, item.disk_path().c_str(), times.data(), 0) != 0)
    fail(item.shown, std::generic_category().message(errno));
}

/// The time of -t, which may stand anywhere among the words, or else the present.
timespec take_time(std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  const auto option = std::find(words.begin(), end, "-t");
  if (option == end) return now;
  if (option + 1 == words.end()) throw WrongUsage("option -t requires 1 argument.");
  std::tm parts{};
  if (::strptime(option[1].c_str(), "%Y%m%d:%H%M%S", &parts) == nullptr) {
    throw WrongUsage(
        fmt::format("Unable to parse the specified timestamp {}. The expected format is yyyyMMdd:HHmmss",
                    os::printable(option[1])));
  }
  words.erase(option, option + 2);
  parts.tm_isdst = -1;
  return {.tv_sec = std::mktime(&parts), .tv_nsec = 0};
}

}  // namespace

void make_folders(Call& call) {
  call.arguments.parse({.switches = "p"});
  const bool makes_parents = call.arguments.has("p");
  for_each_name(call, [&](const Item& item) {
    if (item.exists()) {
      if (!item.is_folder()) fail(item.shown, is_no_folder);
      if (!makes_parents) fail(item.shown, file_exists);
      return;
    }
    if (!makes_parents && !item.parent().exists()) fail(item.parent().shown, no_such_file);
    item.require_no_file_above();
    if (makes_parents) return storage::create_folders(item.disk_path(), item.files->writing());
    storage::create_folder(item.disk_path(), item.files->writing());
    item.sync_name();
  });
}

void touch_empty(Call& call) {
  call.arguments.parse({});
  for_each_name(call, [&](const Item& item) {
    if (!item.exists()) return create_empty(item);
    if (item.is_folder()) fail(item.shown, is_a_folder);
    if (item.status().st_size > 0) fail(item.shown, "Not a zero-length file");
    set_times(item, now, now);
  });
}

void touch(Call& call) {
  Arguments& arguments = call.arguments;
  const timespec time = take_time(arguments.operands);
  arguments.parse({.switches = "a m c"});
  const bool sets_one = arguments.has("a") != arguments.has("m");
  for_each_name(call, [&](const Item& item) {
    if (!item.exists()) {
      if (arguments.has("c")) return item.require_parent();
      create_empty(item);
    }
    set_times(item, sets_one && arguments.has("m") ? unchanged : time,
              sets_one && arguments.has("a") ? unchanged : time);
  });
}

}  // namespace faro::cli::fs_shell
