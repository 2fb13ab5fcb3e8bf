#include "storage/overwriting.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "os/access.hpp"
#include "os/file.hpp"
#include "storage/committer.hpp"
#include "storage/glob.hpp"
#include "storage/writing.hpp"

namespace faro::storage {
namespace {

namespace fs = std::filesystem;

bool is_job_file(const os::FolderEntry& entry) {
  if (entry.name == "_logs") return entry.is_folder || entry.is_file;
  return entry.is_file &&
         (entry.name == "_SUCCESS" || entry.name.starts_with("part-") || entry.name.ends_with(".crc"));
}

/// `folder` is where `output` is at the moment.
void require_replaceable(const std::string& output, const std::string& folder) {
  struct stat status{};
  if (::lstat(folder.c_str(), &status) != 0) return;
  if (S_ISLNK(status.st_mode)) refuse_to_overwrite(output, "it is a symbolic link");
  if (!S_ISDIR(status.st_mode)) refuse_to_overwrite(output, "it is not a folder");
  if (::access(folder.c_str(), R_OK | W_OK | X_OK) != 0)
    refuse_to_overwrite(output, "you have no permission to change it");
  if (struct stat parent{}; ::stat(parent_of(folder).c_str(), &parent) == 0 && parent.st_dev != status.st_dev)
    refuse_to_overwrite(output, "it is a mount point");
  require_only_job_files(output, os::list_folder(folder));
}

/// Whether `path` is `folder` or lies in it, as it is spelt or once its links are followed. Inodes are
/// compared, since a bind mount gives one folder two names.
bool lies_in(const std::string& folder, const std::string& path) {
  std::error_code missing;
  for (fs::path above : {fs::path(path), fs::canonical(path, missing)}) {
    for (; above.has_relative_path(); above = above.parent_path()) {
      if (fs::equivalent(above, folder, missing)) return true;
    }
  }
  return false;
}

/// The disk paths that `list` matches, and the files that a job would read through it.
std::vector<std::string> reached_by(const std::string& list, const FileSystems& file_systems,
                                    const ListingOptions& options) {
  std::vector<std::string> paths;
  const auto add_files = [&](std::string_view glob) {
    for (const ListedFile& file : file_systems.list_inputs({std::string(glob)}, options))
      paths.push_back(file_systems.disk_path(file.path));
  };
  const auto unless_refused = [](const auto& step) {
    try {
      step();
    } catch (const os::BadSettings&) {  // NOLINT(bugprone-empty-catch): the job's own listing reports it.
    }
  };
  // A list may also be one file's literal name.
  unless_refused([&] { add_files(glob_for(list)); });
  unless_refused([&] {
    for (const std::string_view glob : split_path_list(list)) {
      unless_refused([&] {
        const DiskFileSystem& files = file_systems.of(glob);
        for (const std::string& path : files.match(glob)) {
          const std::string name = name_of(path);
          const bool is_hidden = name.starts_with('_') || name.starts_with('.');
          if (!is_hidden || !NamePattern(name_of(std::string(glob))).has_wildcard())
            paths.push_back(files.disk_path(path));
        }
        if (glob != glob_for(list)) add_files(glob);
      });
    }
  });
  return paths;
}

void rename(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw os::IoError("rename", from, errno);
}

/// False if the file system cannot do it, as NFS cannot.
bool exchange(const std::string& result, const std::string& output) {
  if (::renameat2(AT_FDCWD, result.c_str(), AT_FDCWD, output.c_str(), RENAME_EXCHANGE) == 0) return true;
  if (errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP) return false;
  throw os::IoError("replace", output, errno);
}

/// The old output waits outside the staging folder, since the next job empties that.
void replace_in_two_steps(const std::string& result, const std::string& output, const WriteOptions& options) {
  const std::string previous = previous_output_path(output);
  rename(output, previous);
  try {
    require_replaceable(output, previous);
    sync_folder(parent_of(output), options);
    rename(result, output);
  } catch (const os::Error&) {
    rename(previous, output);
    throw;
  }
  try {
    sync_folder(parent_of(output), options);
  } catch (const os::Error&) {
    rename(output, result);
    rename(previous, output);
    throw;
  }
  // The job has succeeded by now. If this fails, the next replacement removes the folder.
  static_cast<void>(std::rename(previous.c_str(), result.c_str()));
}

}  // namespace

void refuse_to_overwrite(const std::string& output, std::string_view cause) {
  throw OutputExists(fmt::format("--overwrite does not replace {}, since {}. Name another folder.",
                                 os::printable(output), cause));
}

void refuse_to_overwrite_input(const std::string& output, const std::string& input) {
  refuse_to_overwrite(output, "it is an input of the job, through " + os::printable(input));
}

void require_only_job_files(const std::string& output, const std::vector<os::FolderEntry>& entries) {
  for (const os::FolderEntry& entry : entries) {
    if (is_job_file(entry)) continue;
    refuse_to_overwrite(output,
                        fmt::format("it holds {}{}, and not only _SUCCESS, _logs, part-* and .crc files",
                                    os::printable(entry.name), entry.is_folder ? "/" : ""));
  }
}

std::string previous_output_path(const std::string& output) {
  return hidden_sibling(output, "faro-previous");
}

void require_replaceable(const std::string& output) { require_replaceable(output, output); }

void require_no_input_in(const std::string& output, const std::vector<std::string>& globs,
                         const FileSystems& file_systems, const ListingOptions& options) {
  if (!os::exists(output)) return;
  for (const std::string& list : globs) {
    for (const std::string& path : reached_by(list, file_systems, options)) {
      if (lies_in(output, path)) refuse_to_overwrite_input(output, path);
    }
  }
}

void replace_output(const std::string& result, const std::string& output, const WriteOptions& options) {
  require_replaceable(output);
  if (struct stat old{}; ::stat(output.c_str(), &old) == 0)
    os::keep_access(os::File::open(result).descriptor(), old);
  // A previous output that a crash has left is out of date, since a later one is in its place.
  os::remove_tree(previous_output_path(output));
  if (!exchange(result, output)) return replace_in_two_steps(result, output, options);
  try {
    // A file may have been added since the check above. Now that the folder has lost its name, none can be.
    require_replaceable(output, result);
    sync_folder(parent_of(output), options);
  } catch (const os::Error&) {
    exchange(result, output);
    throw;
  }
}

void restore_previous_output(const std::string& output) {
  const std::string previous = previous_output_path(output);
  if (os::exists(previous) && !os::exists(output)) rename(previous, output);
}

}  // namespace faro::storage
