#include "task_runner/local/job_folders.hpp"

#include <algorithm>
#include <filesystem>

#include "os/folder.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::task_runner {
namespace {

/// Spreads the tasks over the disks, and gives each retry of a task the next disk.
std::size_t first_disk(const JobFolders::AttemptId& attempt, std::size_t disks) {
  return (std::size_t{attempt.task} + attempt.attempt) % disks;
}

std::string spare_beside(const std::string& folder) { return storage::parent_of(folder) + "/spare"; }

}  // namespace

std::vector<std::string> JobFolders::scratch_of(const AttemptId& attempt) const {
  std::vector<std::string> folders = scratch;
  std::ranges::rotate(folders,
                      folders.begin() + static_cast<std::ptrdiff_t>(first_disk(attempt, folders.size())));
  for (std::string& folder : folders) folder += "/" + attempt.to_string();
  return folders;
}

std::string JobFolders::map_output_of(const AttemptId& map) const {
  return scratch[first_disk(map, scratch.size())] + "/" + shuffle_protocol::map_output_folder(user, map);
}

std::string JobFolders::output_of(const AttemptId& attempt) const {
  return staging + "/" + attempt.to_string();
}

std::string JobFolders::logs_of(const AttemptId& attempt) const { return logs + "/" + attempt.to_string(); }

void JobFolders::discard(const AttemptId& attempt) const {
  for (const std::string& folder : scratch_of(attempt)) os::remove_tree(folder);
  if (attempt.type == shuffle_protocol::TaskType::map) os::remove_tree(map_output_of(attempt));
  os::remove_tree(output_of(attempt));
}

void make_attempt_folder(const std::string& folder) {
  if (storage::rename_to_new(spare_beside(folder), folder) != 0) os::make_folder(folder);
}

void remove_attempt_folder(const std::string& folder, const JobRules& rules) {
  std::error_code unreadable;
  if (rules.runs_commands || !std::filesystem::is_empty(folder, unreadable) ||
      storage::rename_to_new(folder, spare_beside(folder)) != 0) {
    os::remove_tree(folder);
  }
}

MapOutputFiles map_output_files(const std::string& folder) {
  return {.data = folder + "/file.out", .index = folder + "/file.out.index"};
}

}  // namespace faro::task_runner
