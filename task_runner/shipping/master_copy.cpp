#include "task_runner/shipping/master_copy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "os/log.hpp"
#include "os/random.hpp"
#include "task_runner/shipping/named_files.hpp"
#include "task_runner/shipping/private_copy.hpp"
#include "task_runner/shipping/remote_files.hpp"
#include "task_runner/shipping/shipped_files.hpp"
#include "task_runner/shipping/unpack.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;

/// True for the folder itself too. Both paths must be lexically normal.
bool lies_in(const fs::path& path, const fs::path& folder) {
  return (path / "").native().starts_with((folder / "").native());
}

bool is_in_system_folder(const fs::path& path) {
  static constexpr auto folders = std::to_array<std::string_view>(
      {"/bin", "/sbin", "/lib", "/lib64", "/usr", "/etc", "/dev", "/proc", "/sys"});
  return std::ranges::any_of(folders, [&](auto folder) { return lies_in(path, folder); }) &&
         !lies_in(path, "/dev/shm") && !lies_in(path, "/usr/src") && !lies_in(path, "/usr/local/src");
}

/// A file such as a word list or a site's settings, which root could change through a link.
bool is_stored_data(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && !lies_in(path, "/proc") && !lies_in(path, "/sys") &&
         ::access(path.c_str(), R_OK) == 0 && ::access(path.c_str(), X_OK) != 0 &&
         path.filename().native().find(".so") == std::string::npos;
}

bool is_compiled_program(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing) || ::access(path.c_str(), R_OK | X_OK) != 0) return false;
  std::string start(4, '\0');
  os::File::open(path).read_at(0, start);
  return start == "\177ELF";
}

/// Copies files and folders, and decides what becomes of their symbolic links.
class Copier {
 public:
  Copier(fs::path start_folder, const fs::path& cache)
      : start_folder_(std::move(start_folder)), job_folder_(cache.parent_path()) {}

  /// `source` may itself be a link. With `may_share`, nobody will change its files, so the copy may use hard
  /// links.
  void copy(const fs::path& source, const fs::path& target, bool may_share) {
    tops_.push_back(fs::canonical(source));
    copy_entry(fs::path{tops_.back()}, target, may_share);
    tops_.pop_back();
  }

 private:
  void copy_entry(const fs::path& source, const fs::path& target, bool may_share) {
    const auto status = fs::symlink_status(source);
    if (fs::is_symlink(status)) {
      copy_link(source, target);
    } else if (fs::is_regular_file(status)) {
      if (!may_share || ::link(source.c_str(), target.c_str()) != 0) copy_as_executable(source, target);
    } else if (fs::is_directory(status) && source != job_folder_) {
      os::make_folder(target);
      for (const auto& entry : os::list_folder(source)) {
        copy_entry(source / entry.name, target / entry.name, may_share);
      }
    }
  }

  void copy_link(const fs::path& link, const fs::path& target) {
    const auto text = fs::read_symlink(link);
    std::error_code unreachable;
    const auto end = fs::weakly_canonical(link.parent_path() / text, unreachable);
    if (unreachable) return;
    const bool is_users =
        (start_folder_.has_relative_path() && lies_in(end, start_folder_)) || is_stored_data(end);
    const auto holds = [&](const fs::path& folder) { return lies_in(folder, end); };
    if (lies_in(end, tops_.back())) {
      fs::create_symlink(end.lexically_relative(link.parent_path()), target);
    } else if (!is_users && is_in_system_folder(text.lexically_normal())) {
      fs::create_symlink(text, target);
    } else if (!is_users && (is_in_system_folder(end) || is_compiled_program(end))) {
      // A virtual environment's interpreter finds its libraries only where it is installed.
      fs::create_symlink(end, target);
    } else if (holds(start_folder_) || holds(job_folder_) || std::ranges::any_of(tops_, holds)) {
      os::log(os::LogLevel::warning,
              fmt::format("the link {} is not shipped: it leads to {}, which holds the job's own files",
                          os::printable(link.filename().native()), os::printable(end.native())));
    } else if (fs::exists(end)) {
      copy(end, target, false);
    }
  }

  fs::path start_folder_;
  fs::path job_folder_;
  /// The stack of folders that are being copied: a shipped folder, and then each one that a link has led to.
  std::vector<fs::path> tops_;
};

void copy_shipped_files(const ShippingOptions& shipping, const fs::path& cache, const fs::path& top) {
  const NamedFiles& named = shipping.named;
  const fs::path container = shipping.container_folder;
  const auto work = top / work_folder_in_copy(named);
  fs::create_directories(work);
  Copier copier(named.start_folder, cache);

  for (const auto& file : shipping.files) {
    const bool is_download = container.empty() && is_remote(file, shipping);
    fs::path source = container / file.name;
    if (container.empty())
      source =
          is_download ? downloaded_source(file, cache.parent_path()).native() : local_source(file, shipping);
    if (container.empty() && is_unpacked(file, source)) {
      const auto unpacked = top.parent_path() / "archive";
      os::make_folder(unpacked);
      unpack_archive(source, unpacked);
      copier.copy(unpacked, work / file.name, true);
      os::remove_tree(unpacked);
    } else {
      copier.copy(source, work / file.name, !container.empty());
    }
  }
  for (std::size_t number = 0; number < named.paths.size(); ++number) {
    const auto target = (work / named.paths[number]).lexically_normal();
    fs::create_directories(target.parent_path());
    if (os::exists(target)) continue;
    copier.copy(container.empty() ? fs::path{named.start_folder} / named.paths[number]
                                  : container / named_files_link / std::to_string(number),
                target, !container.empty());
  }
}

}  // namespace

fs::path work_folder_in_copy(const NamedFiles& named) {
  std::ptrdiff_t depth = 0;
  for (const fs::path path : named.paths) depth = std::max(depth, std::count(path.begin(), path.end(), ".."));
  // Use the real names of the start folder's ancestors, so that a path such as ../start/file still resolves.
  fs::path work;
  for (fs::path rest = named.start_folder; depth > 0; --depth, rest = rest.parent_path()) {
    const auto name = rest.has_filename() ? rest.filename() : "root";
    work = work.empty() ? name : name / work;
  }
  return work;
}

fs::path master_copy(const ShippingOptions& shipping, const fs::path& cache) {
  auto master = cache / "master";
  if (fs::exists(master)) return master;
  // The lock only avoids duplicate work. Where the file system has no locks, each process makes a copy, and
  // the first rename wins.
  const os::Descriptor lock{::open((cache / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
  os::uninterrupted([&] { return ::flock(lock.get(), LOCK_EX); });
  if (fs::exists(master)) return master;

  const auto partial = cache / os::random_name();
  try {
    copy_shipped_files(shipping, cache, partial / "top");
    std::error_code error;
    fs::rename(partial / "top", master, error);
    if (error && !fs::exists(master)) throw os::IoError("create", master.native(), error);
  } catch (...) {
    os::remove_tree(partial);
    throw;
  }
  os::remove_tree(partial);
  return master;
}

}  // namespace faro::task_runner
