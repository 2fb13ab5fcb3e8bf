#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faro::cli {

/// The id of a map attempt, as MapReduce, its local runner or Tez spells it in a file's or a folder's name.
struct AttemptName {
  /// As in attempt_local17_0001_m_000003_0.
  std::string text;
  /// As in job_local17_0001. For Tez, the vertex: vertex_17_0001_1_00.
  std::string job;
  std::uint32_t map = 0;
  std::uint32_t attempt = 0;

  /// The last such id in `path`.
  static std::optional<AttemptName> find(std::string_view path);
};

/// Whether `job`, as AttemptName has it, is a vertex of Tez's.
inline bool is_tez_job(std::string_view job) { return job.starts_with("vertex_"); }

/// What one attempt has left. Either file may be missing, and then has an empty path.
struct FoundOutput {
  /// Empty if no part of the path is an attempt's id.
  std::optional<AttemptName> name = {};
  std::string data = {};
  std::string index = {};
  /// A file or folder of the attempt, for messages.
  std::string place = {};

  [[nodiscard]] bool is_whole() const { return !data.empty() && !index.empty(); }
  [[nodiscard]] bool has_files() const { return !data.empty() || !index.empty(); }
};

struct FoundFiles {
  /// The paths of the recordings' descriptions.
  std::vector<std::string> descriptions;
  /// An attempt that was copied twice is here twice. One that left only spills or an empty folder is here
  /// with no files.
  std::vector<FoundOutput> outputs;
};

/// Searches `folder` at any depth, and follows links. It passes over hidden files, spills and the files of
/// reduces. An attempt's data and index may lie on different disks of a node, and are paired by its id.
/// Throws BadSettings unless `folder` is a folder.
FoundFiles find_map_files(const std::string& folder);

/// What `path` means to inspect and verify: a file means its own output, and a folder what find_map_files()
/// finds, less the attempts with no files. An output that lacks a file has the path at which that is
/// expected. Throws BadSettings if `path` is missing, or holds neither an output nor a description.
FoundFiles map_files_at(const std::string& path);

/// The description of the recording that `path` lies in, as a map's folder or below one.
std::optional<std::string> enclosing_description(const std::string& path);

[[noreturn]] void refuse_empty_folder(const std::string& folder);

}  // namespace faro::cli
