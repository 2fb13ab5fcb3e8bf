#include "task_runner/streaming/work_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>

#include "conf/text.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "task_runner/streaming/unpack.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;

/// Each link costs every attempt a system call.
constexpr std::size_t most_unnamed_links = 1000;

/// Held until the descriptor closes, or its process dies.
os::Descriptor lock(const fs::path& folder) {
  fs::create_directories(folder);
  os::Descriptor held{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!held || os::uninterrupted([&] { return ::flock(held.get(), LOCK_EX); }) != 0) {
    throw os::IoError("lock", folder.native(), errno);
  }
  return held;
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_program(const fs::path& path) { return is_plain_file(path) && ::access(path.c_str(), X_OK) == 0; }

void copy_as_executable(const fs::path& source, const fs::path& target) {
  if (fs::is_directory(source)) {
    fs::create_directory(target);
    for (const auto& entry : fs::directory_iterator(source)) {
      copy_as_executable(entry.path(), target / entry.path().filename());
    }
  } else {
    fs::copy_file(source, target);
    fs::permissions(target, fs::perms::owner_read | fs::perms::owner_exec);
  }
}

void link_entry(const fs::path& folder, const fs::path& name, const fs::path& work) {
  if (!is_present(work / name) && is_present(folder / name)) fs::create_symlink(folder / name, work / name);
}

void link_all_entries(const fs::path& folder, const fs::path& work) {
  std::vector<fs::path> names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (names.size() == most_unnamed_links) return;
    names.push_back(entry.path().filename());
  }
  for (const auto& name : names) link_entry(folder, name, work);
}

void link_named_entries(const fs::path& folder, std::vector<std::string>& words, const fs::path& work) {
  for (auto& word : words) {
    if (word.starts_with("../") && is_present(folder / word)) word = folder / word;
    // A word may be a whole script for `sh -c`.
    auto names = conf::split(word, " \t\n;|&<()='\"");
    names.emplace_back(word);
    for (const auto name : names) {
      const auto path = fs::path{name}.lexically_normal();
      if (!path.empty() && path.is_relative()) link_entry(folder, *path.begin(), work);
    }
  }
}

/// Hadoop makes the file that a command starts executable. Here that happens to a copy.
void make_executable(const std::string& word, const fs::path& work) {
  const auto link = work / fs::path{word}.lexically_normal();
  if (link.parent_path() != work || !is_plain_file(link) || is_program(link) || !fs::is_symlink(link)) return;
  const auto original = fs::read_symlink(link);
  fs::remove(link);
  copy_as_executable(original, link);
}

}  // namespace

WorkFolder::WorkFolder(const conf::Settings& settings)
    : settings_(settings), shipped_(shipped_files(settings)) {}

WorkFolder::Paths WorkFolder::prepare(const Configuration& task, std::vector<std::string>& words) const try {
  const fs::path scratch = fs::absolute(task.text("faro.task.scratch.dir"));
  const auto held = lock(scratch);
  Paths paths{.work = task.text("faro.streaming.work.dir"), .temporary = scratch / "tmp"};
  fs::create_directory(paths.temporary);
  if (!paths.work.empty()) return paths;

  paths.work = scratch / "work";
  const auto start_folder = fs::current_path();
  if (fs::create_directory(paths.work)) {
    if (shipped_.empty()) link_all_entries(start_folder, paths.work);
    const auto job_folder = task.text("mapreduce.job.local.dir", scratch.native());
    const auto copies = shipped_.empty() ? "" : copy_shipped_files(job_folder);
    for (const auto& file : shipped_) link_entry(copies, file.name, paths.work);
  }
  link_named_entries(start_folder, words, paths.work);
  make_executable(words.front(), paths.work);
  return paths;
} catch (const fs::filesystem_error& error) {
  throw os::IoError("set up the task's folder with", error.path1().native(), error.code());
}

std::string WorkFolder::copy_shipped_files(const std::string& job_folder) const {
  const auto cache = fs::weakly_canonical(fs::absolute(job_folder)) / ".shipped";
  const auto held = lock(cache);
  const auto copies = cache / "files";
  if (fs::exists(copies)) return copies;

  const auto partial = cache / "partial";
  fs::remove_all(partial);
  fs::create_directory(partial);
  for (const auto& file : shipped_) {
    const auto source = local_source(file, settings_);
    if (file.is_archive && !fs::is_directory(source)) {
      fs::create_directory(partial / file.name);
      unpack_archive(source, partial / file.name);
    } else {
      copy_as_executable(source, partial / file.name);
    }
  }
  fs::rename(partial, copies);
  return copies;
}

std::string find_program(const std::string& word, const std::string& work_folder,
                         const std::string& search_path) {
  const fs::path work = work_folder;
  if (is_program(work / word)) return work / word;
  if (word.find('/') != std::string::npos) return is_present(work / word) ? work / word : "";
  for (const auto folder : conf::split(search_path, ":")) {
    if (is_program(work / folder / word)) return work / folder / word;
  }
  return {};
}

}  // namespace faro::task_runner
