#include "cli/replay/found_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "conf/text.hpp"
#include "index_format/map_output.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "shuffle_protocol/fields.hpp"
#include "task_runner/recording/description.hpp"

namespace faro::cli {
namespace {

namespace fs = std::filesystem;
using index_format::index_suffix;

constexpr std::string_view attempt_prefix = "attempt_";

/// The fields of the last word in `path` that starts as an attempt's id does.
std::vector<std::string_view> id_fields(std::string_view path) {
  const std::size_t start = path.rfind(attempt_prefix);
  if (start == std::string_view::npos) return {};
  path.remove_prefix(start);
  return conf::split(path.substr(0, path.find_first_of("/.- ")), "_");
}

// MapReduce: attempt_CLUSTER_JOB_m_TASK_ATTEMPT. Tez: attempt_CLUSTER_APP_DAG_VERTEX_TASK_ATTEMPT_OUTPUT,
// and then _SPILL for a spill.
constexpr std::size_t kind_field = 3;
constexpr std::size_t tez_output_fields = 8;

bool is_number(std::string_view field) {
  return shuffle_protocol::parse_decimal<std::uint32_t>(field).has_value();
}

/// Whether the file is a spill, or belongs to a reduce.
bool is_scratch(const fs::path& path) {
  const std::vector<std::string_view> fields = id_fields(path.native());
  if (path.filename().native().find("spill") != std::string::npos) return true;
  if (fields.size() <= kind_field) return false;
  return fields[kind_field] == "r" || (is_number(fields[kind_field]) && fields.size() > tez_output_fields);
}

class Search {
 public:
  explicit Search(const std::string& root) : root_(root), real_root_(fs::canonical(root)) { walk({}); }

  FoundFiles finish() && {
    // Files that lie apart from their other half are paired by id.
    std::map<std::string, FoundOutput> halves;
    for (auto& [data_path, output] : by_data_path_) {
      if (output.is_whole() || !output.name) {
        found_.outputs.push_back(std::move(output));
        continue;
      }
      FoundOutput& pair = halves.try_emplace(output.name->text, output).first->second;
      if (pair.data.empty()) pair.data = output.data;
      if (pair.index.empty()) pair.index = output.index;
    }
    halves.merge(traces_);
    for (const FoundOutput& output : found_.outputs) {
      if (output.name) halves.erase(output.name->text);
    }
    for (auto& [id, output] : halves) found_.outputs.push_back(std::move(output));
    return std::move(found_);
  }

 private:
  void walk(const fs::path& below) {
    std::vector<os::FolderEntry> entries = os::list_folder(root_ / below);
    std::ranges::sort(entries, {}, &os::FolderEntry::name);
    for (const os::FolderEntry& entry : entries) {
      if (entry.name.starts_with('.') || entry.name == "lost+found") continue;
      const fs::path path = root_ / below / entry.name;
      const fs::path named = real_root_ / below / entry.name;
      if (auto name = AttemptName::find(entry.name))
        traces_.try_emplace(name->text, FoundOutput{.name = name, .place = path});
      struct stat status{};
      if (::stat(path.c_str(), &status) != 0) {
        // The links in a container's folder lead nowhere once it has been copied.
        if (errno == ENOENT || errno == ELOOP || errno == ENOTDIR) continue;
        throw os::IoError("open", path.native(), errno);
      }
      if (S_ISREG(status.st_mode)) note_file(path, named);
      if (S_ISDIR(status.st_mode) && entered_.emplace(status.st_dev, status.st_ino).second)
        walk(below / entry.name);
    }
  }

  /// `named` is the path in which to look for an id, since the search may start inside an attempt's folder.
  void note_file(const fs::path& path, const fs::path& named) {
    if (path.filename() == task_runner::description_file) return found_.descriptions.push_back(path);
    if (is_scratch(named)) return;
    const std::optional<AttemptName> name = AttemptName::find(named.native());
    const bool is_index = path.extension() == index_suffix;
    std::string data = is_index ? fs::path(path).replace_extension() : path;
    if (is_index && !os::exists(data) && os::exists(data + ".out")) data += ".out";
    // Other programs have files named *.index too.
    const bool has_usual_name = fs::path(data).filename() == "file.out";
    if (!has_usual_name && !(is_index && os::exists(data) && (name || data.ends_with(".out")))) return;
    FoundOutput& output = by_data_path_.try_emplace(data, FoundOutput{name, {}, {}, path}).first->second;
    if (is_index) output.index = path;
    if (!is_index || !has_usual_name) output.data = data;
  }

  fs::path root_;
  fs::path real_root_;
  std::set<std::pair<dev_t, ino_t>> entered_;
  std::map<std::string, FoundOutput> by_data_path_;
  /// Every attempt that a name mentions, by id.
  std::map<std::string, FoundOutput> traces_;
  FoundFiles found_;
};

}  // namespace

std::optional<AttemptName> AttemptName::find(std::string_view path) {
  const std::vector<std::string_view> fields = id_fields(path);
  const bool is_tez = fields.size() > kind_field && is_number(fields[kind_field]);
  const std::size_t length = is_tez ? 7 : 6;
  if (fields.size() < length || (!is_tez && fields[kind_field] != "m")) return std::nullopt;
  const auto map = shuffle_protocol::parse_decimal<std::uint32_t>(fields[length - 2]);
  const auto attempt = shuffle_protocol::parse_decimal<std::uint32_t>(fields[length - 1]);
  if (!map || !attempt) return std::nullopt;
  const std::span<const std::string_view> id(fields.data(), length);
  return AttemptName{.text = conf::joined(id, "_"),
                     .job = (is_tez ? "vertex_" : "job_") + conf::joined(id.subspan(1, is_tez ? 4 : 2), "_"),
                     .map = *map,
                     .attempt = *attempt};
}

FoundFiles find_map_files(const std::string& folder) {
  std::error_code error;
  const fs::file_status status = fs::status(folder, error);
  if (error) throw os::BadSettings(os::IoError("open", folder, error).what());
  if (!fs::is_directory(status))
    throw os::BadSettings(fmt::format("{} is not a folder of map outputs", os::printable(folder)));
  return Search(folder).finish();
}

FoundFiles map_files_at(const std::string& path) {
  FoundFiles found;
  std::error_code missing;
  if (fs::is_regular_file(path, missing)) {
    FoundOutput& output =
        found.outputs.emplace_back(FoundOutput{.name = AttemptName::find(path), .place = path});
    (path.ends_with(index_suffix) ? output.index : output.data) = path;
  } else {
    found = find_map_files(path);
  }
  std::erase_if(found.outputs, [](const FoundOutput& output) { return !output.has_files(); });
  if (found.outputs.empty() && found.descriptions.empty()) refuse_empty_folder(path);
  for (FoundOutput& output : found.outputs) {
    if (output.data.empty()) output.data = fs::path(output.index).replace_extension();
    if (output.index.empty()) output.index = output.data + std::string(index_suffix);
  }
  return found;
}

std::optional<std::string> enclosing_description(const std::string& path) {
  // Up from a file: its attempt's folder, its map's, and the job's.
  constexpr int deepest = 3;
  std::error_code missing;
  fs::path below = fs::canonical(path, missing);
  for (int depth = 0; depth < deepest; ++depth, below = below.parent_path()) {
    std::string description = below.parent_path() / task_runner::description_file;
    if (below.filename().native().starts_with("map-") && os::exists(description)) return description;
  }
  return std::nullopt;
}

void refuse_empty_folder(const std::string& folder) {
  throw os::BadSettings(
      fmt::format("{} holds no map output (file.out and file.out.index)", os::printable(folder)));
}

}  // namespace faro::cli
