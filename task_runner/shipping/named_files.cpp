#include "task_runner/shipping/named_files.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "os/log.hpp"
#include "task_runner/shipping/command_words.hpp"
#include "task_runner/shipping/path_words.hpp"
#include "task_runner/shipping/program_words.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;

// A word may name a folder or be a pattern by chance, as in `grep logs`, so limit how much one word ships.
constexpr std::size_t most_entries = 1000;
constexpr std::uint64_t most_megabytes = 32;

/// Whether `folder` is a link to one of the folders that its path goes through, and so has no end.
bool is_link_upwards(const fs::path& folder) {
  std::error_code missing;
  if (!fs::is_symlink(folder, missing)) return false;
  for (fs::path above = fs::absolute(folder).parent_path();; above = above.parent_path()) {
    if (fs::equivalent(above, folder, missing)) return true;
    if (!above.has_relative_path()) return false;
  }
}

/// Whether the word starts with a folder's plain name and a slash, as model/ and data/*.txt do.
bool is_spelt_as_path(const std::string& word) {
  const std::size_t first = word.find_first_of("/*?[{$");
  return first != std::string::npos && word[first] == '/';
}

/// The files and folders that one word of a command names.
struct Selection {
  [[nodiscard]] bool is_too_large() const {
    return may_be_chance && (paths.size() > most_entries || bytes > most_megabytes << 20);
  }

  void add(const fs::path& path) {
    std::error_code missing;
    if (::access(path.c_str(), R_OK) != 0) return;
    if (fs::is_regular_file(path, missing)) {
      paths.push_back(path);
      bytes += fs::file_size(path, missing);
    } else if (fs::is_directory(path, missing) && !is_link_upwards(path)) {
      paths.push_back(path / "");
      for (fs::directory_iterator entry(path, missing); entry != end(entry) && !is_too_large();
           entry.increment(missing)) {
        add(entry->path());
      }
    }
  }

  bool may_be_chance = true;
  std::vector<fs::path> paths = {};
  std::uint64_t bytes = 0;
};

/// The paths that a shell could expand the word to, if a variable after a folder's name may have any value. A
/// pattern needs a letter or a digit outside brackets, since `*` and `.*` are more often regular expressions.
std::vector<std::string> expansions(std::string word) {
  if (const auto variable = word.find('$'); variable != std::string::npos) {
    if (word.rfind('/', variable) == std::string::npos) return {};
    word = word.substr(0, variable) + "*";
  }
  bool has_name = false;
  bool in_brackets = false;
  for (const unsigned char byte : word) {
    if (byte == '[' || byte == ']') in_brackets = byte == '[';
    has_name = has_name || (!in_brackets && (std::isalnum(byte) != 0 || byte > 127));
  }
  if (!has_name || word.find_first_of("*?[{") == std::string::npos) return {};
  glob_t found{};
  ::glob(word.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths;
}

class Search {
 public:
  explicit Search(const std::vector<ShippedFile>& shipped) {
    for (const auto& file : shipped) taken_.insert(file.name);
  }

  void read_command(std::string_view command) {
    command_ = command;
    folders_ = {""};
    std::string previous;
    for (const auto& word : command_words(command)) {
      visit_path_words(word, [&](const std::string& part) {
        std::error_code missing;
        if (part.starts_with('/')) return fs::exists(part, missing);
        bool exists = false;
        for (const auto& folder : folders_) exists = take(folder, part) || exists;
        if (previous == "cd" && fs::is_directory(part, missing)) folders_.emplace_back(part);
        previous = part;
        return exists;
      });
    }
  }

  [[nodiscard]] const fs::path& start() const { return start_; }
  [[nodiscard]] const std::set<std::string>& inputs() const { return inputs_; }
  [[nodiscard]] const std::set<std::string>& paths() const { return paths_; }
  [[nodiscard]] const std::set<std::string>& too_large() const { return too_large_; }

 private:
  [[nodiscard]] std::string absolute(const fs::path& path) const {
    const auto normal = (start_ / path / "").lexically_normal();
    return normal.parent_path();
  }

  /// `.` and `..` are not shipped, since they are far more often a pattern or a separator. Nor is a name
  /// that -files or -archives already uses.
  [[nodiscard]] bool may_ship(const fs::path& path) const {
    const auto normal = path.lexically_normal();
    const bool holds_start = (start_ / "").native().starts_with((fs::path{absolute(path)} / "").native());
    return !holds_start && !taken_.contains(*normal.begin());
  }

  /// Returns whether there is something of that name.
  bool take(const fs::path& folder, const std::string& part) {
    const fs::path word = folder / part;
    std::error_code missing;
    const bool exists = fs::exists(word, missing);
    Selection selection{.may_be_chance = !fs::is_regular_file(word, missing) && !is_spelt_as_path(part)};
    const auto named = exists ? std::vector{word.native()} : expansions(word);
    for (const auto& path : named) {
      if (may_ship(path) && !selection.is_too_large()) selection.add(path);
    }
    const bool is_input = !(fs::is_directory(word, missing) && is_only_run(command_, part));
    if (!selection.is_too_large()) {
      for (const auto& path : selection.paths) {
        keep(path);
        if (is_input && path.has_filename()) inputs_.insert(path.lexically_normal());
      }
    } else if (is_input) {
      too_large_.insert(part);
      inputs_.insert(named.begin(), named.end());
    }
    return exists;
  }

  void keep(const fs::path& path) {
    // Ship the folders before each `..` too: bin/../lib does not resolve without bin.
    fs::path before;
    for (const auto& step : path) {
      if (step == ".." && may_ship(before)) paths_.insert((before / "").lexically_normal());
      before /= step;
    }
    paths_.insert(path.lexically_normal());
  }

  fs::path start_ = fs::current_path();
  std::set<std::string> taken_;
  std::string_view command_;
  /// What the command's paths may be relative to: the start folder, and each that it enters with cd.
  std::vector<fs::path> folders_;
  std::set<std::string> paths_;
  std::set<std::string> too_large_;
  std::set<std::string> inputs_;
};

}  // namespace

FoundFiles find_named_files(const std::vector<std::string>& commands,
                            const std::vector<ShippedFile>& shipped) try {
  Search search(shipped);
  for (const auto& command : commands) search.read_command(command);
  for (const auto& word : search.too_large()) {
    os::log(os::LogLevel::warning,
            fmt::format("a command names {0}, which is not shipped: it has over {1} files or {2} MB. If the "
                        "command needs it, write ./{0}, or give its absolute path.",
                        os::printable(word), most_entries, most_megabytes));
  }
  std::vector<std::string> inputs;
  for (const auto& path : search.inputs()) inputs.push_back(search.start() / path);
  return {.named = {.start_folder = search.start(),
                    .paths = {search.paths().begin(), search.paths().end()},
                    .left_out = {search.too_large().begin(), search.too_large().end()}},
          .inputs = std::move(inputs)};
} catch (const fs::filesystem_error& error) {
  throw os::IoError("look for the commands' files in", "the current folder", error.code());
}

std::vector<std::string> files_for_cluster(std::vector<std::string> items, const NamedFiles& named,
                                           const std::string& submit_folder) {
  if (named.paths.empty()) return items;
  // Hadoop cannot ship a name with a colon, or two files of one name, so the files are shipped under numbers.
  const auto folder = fs::path{submit_folder} / named_files_link;
  os::make_folder(folder);
  for (std::size_t number = 0; number < named.paths.size(); ++number) {
    const auto& path = named.paths[number];
    if (!path.ends_with('/'))
      fs::create_symlink(fs::path{named.start_folder} / path, folder / std::to_string(number));
  }
  items.push_back(fmt::format("{}#{}", folder.native(), named_files_link));
  return items;
}

}  // namespace faro::task_runner
