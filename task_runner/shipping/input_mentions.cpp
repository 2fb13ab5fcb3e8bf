#include "task_runner/shipping/input_mentions.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/memory_file.hpp"
#include "task_runner/shipping/command_words.hpp"
#include "task_runner/shipping/path_words.hpp"
#include "task_runner/shipping/shipped_files.hpp"
#include "task_runner/shipping/untar.hpp"
#include "task_runner/shipping/unzip.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;

/// A larger file is data, and not a program. This is also the limit for an archive inside another one, which
/// is held in memory.
constexpr std::uint64_t largest_program = std::uint64_t{256} << 20;
constexpr int deepest_archive = 3;
/// A command may name a folder such as /tmp for another reason than that its code is there.
constexpr std::size_t most_entries_of_named_folder = 1000;

constexpr auto zip_suffixes =
    std::to_array<std::string_view>({".zip", ".jar", ".egg", ".whl", ".pyz", ".pex"});
constexpr auto tar_suffixes = std::to_array<std::string_view>({".tar", ".tgz", ".tar.gz"});

bool has_suffix(std::string_view name, const auto& suffixes) {
  const std::string lowered = conf::lowered(name);
  return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return lowered.ends_with(suffix); });
}

bool is_archive(std::string_view name) {
  return has_suffix(name, zip_suffixes) || has_suffix(name, tar_suffixes);
}

/// mrjob ships its own library with every job, and that lists the names of all of Hadoop's settings.
bool is_mrjob_library(const fs::path& archive, std::string_view entry) {
  return archive.filename() == "mrjob.zip" && entry.starts_with("mrjob/");
}

/// Shipping leaves out a link to a folder above it, which may be as large as the whole disk.
bool is_link_upwards(const fs::directory_entry& entry) {
  std::error_code missing;
  if (!entry.is_symlink(missing)) return false;
  const fs::path target = fs::canonical(entry, missing);
  return !missing && (fs::canonical(entry.path().parent_path(), missing) / "")
                         .native()
                         .starts_with((target / "").native());
}

class Search {
 public:
  [[nodiscard]] const InputMentions& found() const { return found_; }

  /// Every spelling, such as mapreduce_map_input_file or mrjob's map.input.file, ends in the same way.
  void text(std::string_view text) {
    for (const std::string_view stem : {"map_input_", "map.input."}) {
      for (std::size_t at = text.find(stem); at != std::string_view::npos; at = text.find(stem, at + 1)) {
        const std::string_view rest = text.substr(at + stem.size());
        found_.file = found_.file || rest.starts_with("file");
        found_.range = found_.range || rest.starts_with("start") || rest.starts_with("length");
      }
    }
  }

  /// Runs `search`. What cannot be read is left for the task that needs it to report.
  void attempt(const std::function<void()>& search) {
    try {
      search();
    } catch (const os::Error&) {
      found_.is_incomplete = true;
    }
  }

  /// Searches a file, or up to `most_entries` of what a folder holds. Links are followed, as in shipping.
  void tree(const fs::path& root, std::size_t most_entries) {
    std::vector<fs::path> paths{root};
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const fs::path path = paths[i];
      struct stat status{};
      if (::stat(path.c_str(), &status) != 0) continue;
      // A folder that is searched only in part must not count as searched.
      const bool is_whole = S_ISREG(status.st_mode) || most_entries == SIZE_MAX;
      if (is_whole && !searched_.emplace(status.st_dev, status.st_ino).second) continue;
      // The files of /proc have no size, and reading one may block.
      if (S_ISREG(status.st_mode) && status.st_size > 0 && ::access(path.c_str(), R_OK) == 0)
        attempt([&] { file(path); });
      std::error_code no_folder;
      for (fs::directory_iterator entry(path, no_folder); entry != end(entry) && paths.size() <= most_entries;
           entry.increment(no_folder)) {
        if (!is_link_upwards(*entry)) paths.push_back(entry->path());
      }
    }
  }

 private:
  void file(const fs::path& path) {
    if (is_archive(path.native())) return archive(path, path, 1);
    os::File file = os::File::open(path);
    if (file.size() > largest_program) return;
    content([&](const ContentSink& sink) {
      std::array<char, std::size_t{64} << 10> block;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      while (const std::size_t size = file.read(block)) sink({block.data(), size});
    });
  }

  void content(const ContentReader& read) {
    constexpr std::size_t longest_mention = std::string_view("map_input_length").size();
    std::string window;
    read([&](std::string_view block) {
      window.erase(0, window.size() - std::min(window.size(), longest_mention));
      text(window.append(block));
    });
  }

  void archive(const std::string& path, const std::string& name, int depth) {
    const auto visit = [&](const std::string& entry, const ContentReader& read) {
      if (is_mrjob_library(name, entry)) return;
      if (!is_archive(entry)) return content(read);
      attempt([&] { inner_archive(entry, read, depth + 1); });
    };
    has_suffix(name, zip_suffixes) ? visit_zip(path, visit) : visit_tar(path, visit);
  }

  void inner_archive(const std::string& name, const ContentReader& read, int depth) {
    if (depth > deepest_archive) throw os::Error("the archives are nested too deeply");
    os::File copy = os::memory_file("archive");
    std::uint64_t size = 0;
    read([&](std::string_view block) {
      size += block.size();
      if (size > largest_program) throw os::Error("the archive is too large to hold");
      copy.write(block);
    });
    if (size > 0) archive(fmt::format("/proc/self/fd/{}", copy.descriptor()), name, depth);
  }

  InputMentions found_;
  std::set<std::pair<dev_t, ino_t>> searched_;
};

/// `word`, with a leading ~, $NAME or ${NAME} replaced as a shell that this process starts would.
std::string expanded(const std::string& word) {
  const std::string first = word.substr(0, word.find('/'));
  if (first != "~" && !first.starts_with('$')) return word;
  std::string name = first == "~" ? "HOME" : first;
  std::erase_if(name, [](char byte) { return byte == '$' || byte == '{' || byte == '}'; });
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? value + word.substr(first.size()) : word;
}

/// Every path that PATH or one of the job's variables holds. Any of them may lead a command to its program.
std::set<std::string> paths_in_variables(const std::vector<std::string>& variables) {
  std::set<std::string> paths;
  const auto add = [&](std::string_view list) {
    for (const std::string_view item : conf::split(list, ":")) {
      if (std::string path = expanded(std::string(item)); !path.empty()) paths.insert(std::move(path));
    }
  };
  if (const char* const search_path = std::getenv("PATH")) add(search_path);
  for (const std::string& text : variables) {
    // A value may hold spaces, and may be followed by a space or a comma and the next variable's name.
    for (const std::string_view piece : conf::split(text, "=")) {
      add(piece);
      add(piece.substr(0, piece.find_last_of(" ,")));
    }
  }
  return paths;
}

/// Searches what a command uses without its being shipped: what it names by an absolute path or through a
/// variable, programs along PATH, and files of the work folder.
void search_unshipped(const std::string& command, const std::string& work_folder,
                      const std::set<std::string>& variable_paths, Search& search) {
  for (const std::string& word : command_words(command)) {
    visit_path_words(word, [&](const std::string& written) {
      const std::size_t slash = written.find('/');
      for (const fs::path start : variable_paths) {
        if (written.starts_with('$')) {
          search.tree(slash == std::string::npos ? start : start / written.substr(slash + 1), 0);
        } else if (slash == std::string::npos) {
          search.tree(start / written, 0);
        }
      }
      const std::string part = expanded(written);
      if (!part.starts_with('/') && work_folder.empty()) return false;
      const fs::path path = fs::path(work_folder) / part;
      // A slash by itself is more often a separator.
      if (path.has_relative_path()) search.tree(path, most_entries_of_named_folder);
      std::error_code missing;
      return fs::exists(path, missing);
    });
  }
}

}  // namespace

InputMentions find_input_mentions(const JobScripts& scripts) {
  Search search;
  for (const std::string& value : scripts.values) search.text(value);
  const std::set<std::string> variable_paths = paths_in_variables(scripts.variables);
  for (const std::string& command : scripts.commands) {
    search.text(command);
    search_unshipped(command, scripts.work_folder, variable_paths, search);
  }
  const ShippingOptions& shipping = scripts.shipping;
  for (const std::string& path : shipping.named.paths)
    search.tree(fs::path(shipping.named.start_folder) / path, 0);
  for (const ShippedFile& file : shipping.files)
    search.attempt([&] { search.tree(local_source(file, shipping), SIZE_MAX); });
  return search.found();
}

}  // namespace faro::task_runner
