#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <span>

#include "cli/hadoop/fs/shell.hpp"
#include "cli/hadoop/fs/size_text.hpp"
#include "cli/hadoop/fs/verbs.hpp"

namespace faro::cli::fs_shell {
namespace {

/// An item's attributes, as HDFS would give them.
struct Entry {
  Item item;
  bool is_folder;
  mode_t mode;
  std::uint64_t size;
  std::string owner;
  std::string group;
  /// In milliseconds.
  std::int64_t modified;
  std::int64_t accessed;
};

std::int64_t milliseconds(const timespec& time) { return time.tv_sec * 1000 + time.tv_nsec / 1'000'000; }

std::string user_name(uid_t id) {
  const passwd* const user = ::getpwuid(id);
  return user != nullptr ? user->pw_name : std::to_string(id);
}

std::string group_name(gid_t id) {
  const group* const found = ::getgrgid(id);
  return found != nullptr ? found->gr_name : std::to_string(id);
}

Entry entry_of(const Call& call, const Item& item) {
  const struct stat status = item.status();
  const bool is_folder = S_ISDIR(status.st_mode);
  const bool is_own = !item.is_local() && status.st_uid == ::geteuid();
  return {.item = item,
          .is_folder = is_folder,
          .mode = status.st_mode & (ACCESSPERMS | S_ISVTX),
          .size = static_cast<std::uint64_t>(status.st_size),
          .owner = is_own ? call.options.user : user_name(status.st_uid),
          .group = item.is_local() ? group_name(status.st_gid) : "supergroup",
          .modified = milliseconds(status.st_mtim),
          // HDFS keeps no access time for a folder.
          .accessed = is_folder && !item.is_local() ? 0 : milliseconds(status.st_atim)};
}

std::string mode_text(mode_t mode) {
  std::string text = "rwxrwxrwx";
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((mode & (S_IRUSR >> i)) == 0) text[i] = '-';
  }
  if ((mode & S_ISVTX) != 0) text.back() = text.back() == 'x' ? 't' : 'T';
  return text;
}

/// -stat shows UTC to the second, and -ls the local time to the minute.
std::string time_text(std::int64_t milliseconds, bool is_utc) {
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  if ((is_utc ? ::gmtime_r(&seconds, &parts) : ::localtime_r(&seconds, &parts)) == nullptr) return "?";
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), is_utc ? "%F %T" : "%F %R", &parts)};
}

class Listing {
 public:
  explicit Listing(Call& call) : call_(call) {}

  void print(const Item& item) {
    if (!has("d") && item.is_folder()) return print_folder(item);
    const std::array entries{entry_of(call_, item)};
    widen_columns(entries);
    print_line(entries.front());
  }

 private:
  [[nodiscard]] bool has(std::string_view option) const { return call_.arguments.has(option); }
  [[nodiscard]] std::int64_t time_of(const Entry& entry) const {
    return has("u") ? entry.accessed : entry.modified;
  }

  void print_folder(const Item& folder) {
    std::vector<Item> children = folder.children();
    const bool is_sorted = !has("R") || has("t") || has("S") || has("r");
    if (is_sorted) sort_by_uri(children);
    std::vector<Entry> entries;
    for (const Item& child : children)
      call_.attempt(child.shown, [&] { entries.push_back(entry_of(call_, child)); });
    // As in Hadoop, -R takes no order but that of the names.
    if (!has("R")) {
      if (!entries.empty() && !has("C")) call_.print(fmt::format("Found {} items\n", entries.size()));
      order(entries);
    }
    // Hadoop fits the columns to each hundred lines of a listing that it need not sort.
    const std::size_t page = is_sorted ? entries.size() : 100;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i % page == 0) widen_columns(std::span(entries).subspan(i, std::min(page, entries.size() - i)));
      const Item& item = entries[i].item;
      print_line(entries[i]);
      if (has("R") && entries[i].is_folder && !item.is_link())
        call_.attempt(item.shown, [&] { print_folder(item); });
    }
  }

  void order(std::vector<Entry>& entries) const {
    const bool is_reversed = has("r");
    if (!has("t") && !has("S")) {
      if (is_reversed) std::ranges::reverse(entries);
      return;
    }
    const auto key = [&](const Entry& entry) {
      return has("t") ? time_of(entry) : static_cast<std::int64_t>(entry.size);
    };
    std::ranges::stable_sort(entries, [&](const Entry& left, const Entry& right) {
      return is_reversed ? key(left) < key(right) : key(left) > key(right);
    });
  }

  static std::string_view coding_of(const Entry& entry) { return entry.is_folder ? "" : "Replicated"; }

  void widen_columns(std::span<const Entry> entries) {
    coding_width_ = 0;
    for (const Entry& entry : entries) {
      owner_width_ = std::max(owner_width_, entry.owner.size());
      group_width_ = std::max(group_width_, entry.group.size());
      size_width_ = std::max(size_width_, std::to_string(entry.size).size());
      if (has("e")) coding_width_ = std::max(coding_width_, coding_of(entry).size());
    }
  }

  void print_line(const Entry& entry) {
    std::string name = entry.item.shown;
    if (has("C")) return call_.print(name + "\n");
    if (has("q"))
      std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
    const std::string coding =
        coding_width_ == 0 ? "" : fmt::format("{:{}} ", coding_of(entry), coding_width_);
    call_.print(fmt::format("{}{}   {} {:{}} {:{}} {}{:>{}} {} {}\n", entry.is_folder ? 'd' : '-',
                            mode_text(entry.mode), entry.is_folder ? '-' : '1', entry.owner, owner_width_,
                            entry.group, group_width_, coding, size_text(entry.size, has("h")), size_width_,
                            time_text(time_of(entry), false), name));
  }

  Call& call_;
  std::size_t owner_width_ = 1;
  std::size_t group_width_ = 1;
  std::size_t coding_width_ = 0;
  std::size_t size_width_ = 10;
};

/// What % and `letter` stand for in the format of -stat.
std::string field_of(const Entry& entry, char letter) {
  switch (letter) {
    case 'a':
      return fmt::format("{:o}", entry.mode);
    case 'A':
      return mode_text(entry.mode);
    case 'b':
      return std::to_string(entry.size);
    case 'F':
      return entry.is_folder ? "directory" : "regular file";
    case 'g':
      return entry.group;
    case 'n':
      return entry.item.name();
    case 'o':
      return std::to_string(entry.is_folder ? 0 : hdfs_block_size);
    case 'r':
      return entry.is_folder ? "0" : "1";
    case 'u':
      return entry.owner;
    case 'x':
      return time_text(entry.accessed, true);
    case 'X':
      return std::to_string(entry.accessed);
    case 'y':
      return time_text(entry.modified, true);
    case 'Y':
      return std::to_string(entry.modified);
    default:
      return {letter};
  }
}

bool passes(const Item& item, char test) {
  if (!item.exists()) return false;
  const struct stat status = item.status();
  switch (test) {
    case 'd':
      return S_ISDIR(status.st_mode);
    case 'f':
      return S_ISREG(status.st_mode);
    case 's':
      return status.st_size > 0;
    case 'z':
      return status.st_size == 0;
    case 'r':
      return ::access(item.disk_path().c_str(), R_OK) == 0;
    case 'w':
      return ::access(item.disk_path().c_str(), W_OK) == 0;
    default:
      return true;
  }
}

}  // namespace

void list(Call& call) {
  call.arguments.parse({.fewest = 0, .switches = "C d h q R t S r u e"});
  if (call.arguments.operands.empty()) call.arguments.operands = {"."};
  Listing listing(call);
  call.for_each(call.items(), [&](const Item& item) { listing.print(item); });
}

void print_status(Call& call) {
  call.arguments.parse({.switches = "R"});
  const bool has_format = call.arguments.operands.front().find('%') != std::string::npos;
  const std::string format = has_format ? call.arguments.take_first() : "%y";
  call.arguments.parse({.switches = "R"});
  const auto print = [&](const Item& item) {
    const Entry entry = entry_of(call, item);
    std::string line;
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (format[at] != '%') {
        line += format[at];
      } else if (++at < format.size()) {
        line += field_of(entry, format[at]);
      }
    }
    call.print(line + "\n");
  };
  call.for_each(call.items(),
                [&](const Item& item) { call.arguments.has("R") ? call.walk(item, print) : print(item); });
}

void test(Call& call) {
  call.arguments.parse({.most = 1, .switches = "d e f r s w z"});
  std::string tests = "defrswz";
  std::erase_if(tests, [&](char letter) { return !call.arguments.has({&letter, 1}); });
  if (tests.size() != 1)
    throw WrongUsage(tests.empty() ? "No test flag given" : "Only one test flag is allowed");
  for (const Item& item : call.items()) {
    call.attempt(item.shown, [&] {
      if (!passes(item, tests.front())) call.exit_code = 1;
    });
  }
}

}  // namespace faro::cli::fs_shell
