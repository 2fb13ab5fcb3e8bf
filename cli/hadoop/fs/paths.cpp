#include "cli/hadoop/fs/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "cli/hadoop/fs/arguments.hpp"
#include "os/url_text.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

namespace fs = std::filesystem;
using storage::PlainPath;

/// Whether `word` is in the task's output folder. Scripts that were written for Hadoop put side files there
/// with `hadoop fs`, and on one machine that folder is a plain local path.
bool is_in_task_output(const std::string& word) {
  const char* const folder = ::secure_getenv("mapreduce_task_output_dir");
  return folder != nullptr && *folder == '/' && storage::is_within(folder, fs::path(word).lexically_normal());
}

/// The name that `word` stands for, or nothing if it has a wildcard.
std::optional<std::string> without_escapes(std::string_view word) {
  std::string name;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (std::string_view("*?[{").find(word[at]) != std::string_view::npos) return std::nullopt;
    if (word[at] == '\\' && at + 1 < word.size()) ++at;
    name += word[at];
  }
  return name;
}

/// How Hadoop shows a match: with the scheme and host of the glob, or relative if the glob is.
std::string shown_match(const storage::Uri& glob, const Item& match) {
  if (!glob.scheme.empty()) return fmt::format("{}://{}{}", glob.scheme, glob.host, match.path);
  if (glob.path.starts_with('/')) return match.path;
  return fs::path(match.path).lexically_relative(match.files->working_folder());
}

/// Whether a wildcard of `glob` has matched a name that listings leave out.
bool is_hidden(const Item& match, std::string_view glob) {
  for (std::string_view rest = match.shown; !rest.empty();) {
    const std::string_view name = storage::take_name(rest);
    if (match.hides(name) && glob.find(name) == std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

bool names_only_host(std::string_view word) {
  if (word.empty()) return false;
  const storage::Uri uri = storage::parse_uri(word);
  return uri.scheme == "hdfs" && !uri.host.empty() && word.size() == uri.scheme.size() + 3 + uri.host.size();
}

Paths::Paths(const storage::StorageOptions& options, bool names_new_folders)
    : file_systems_(options),
      default_host_(storage::parse_uri(options.default_file_system).host),
      names_new_folders_(names_new_folders) {}

Item Paths::named(const std::string& word, PlainPath plain) const {
  if (word.empty()) throw WrongUsage("Can not create a Path from an empty string");
  const storage::DiskFileSystem& files =
      file_systems_.of(word, is_in_task_output(word) ? PlainPath::local : plain);
  if (names_only_host(word)) return named(word + files.working_folder(), plain);
  Item item{&files, "file:", files.absolute(word), word};
  if (const auto& hdfs = file_systems_.hdfs(); hdfs && &*hdfs == &files) {
    const storage::Uri uri = storage::parse_uri(word);
    item.origin = fmt::format("hdfs://{}", uri.host.empty() ? default_host_ : uri.host);
    create_standing_folders(item, !uri.path.starts_with('/'));
  }
  return item;
}

void Paths::create_standing_folders(const Item& item, bool is_relative) const {
  const std::string home = item.files->working_folder();
  for (const std::string& folder : {std::string("/tmp"), std::string("/user"), home}) {
    const bool is_needed = item.path == folder ? !names_new_folders_ : storage::is_within(folder, item.path);
    if ((is_needed || (is_relative && folder == home)) && !item.files->exists(folder))
      storage::create_folders(item.files->disk_path(folder), item.files->writing());
  }
}

Item Paths::local(const std::string& word) const {
  Item plain = named(word, PlainPath::local);
  if (!plain.is_local()) return plain;
  Item decoded = named(os::url_decoded(word, '+'), PlainPath::local);
  if (plain.exists() && !decoded.exists()) return plain;
  return decoded;
}

std::vector<Item> Paths::matches(const std::string& word, PlainPath plain) const {
  const Item literal = named(word, plain);
  if (names_only_host(word)) return {literal};
  const storage::Uri glob = storage::parse_uri(word);
  std::vector<Item> items;
  try {
    for (const std::string& path : literal.files->match(word)) {
      Item match{literal.files, literal.origin, path, {}};
      match.shown = shown_match(glob, match);
      if (!is_hidden(match, word)) items.push_back(std::move(match));
    }
  } catch (const storage::BadPath&) {
    if (!literal.exists()) throw;
  }
  sort_by_uri(items);
  if (!items.empty()) return items;
  if (literal.exists()) return {literal};
  // The host may be an IPv6 address in brackets.
  const std::string start = word.substr(0, word.size() - glob.path.size());
  if (const auto name = without_escapes(glob.path)) return {named(start + *name, plain)};
  return {};
}

bool Paths::is_root(const Item& item) const {
  const auto& hdfs = file_systems_.hdfs();
  std::error_code missing;
  return item.path == "/" ||
         (hdfs && !item.is_link() && fs::equivalent(item.disk_path(), hdfs->disk_path("/"), missing));
}

}  // namespace faro::cli::fs_shell
