#include "task_runner/recording/local_recording.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "index_format/spill_cipher.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "os/random.hpp"
#include "os/raw_buffer.hpp"
#include "storage/writing.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;

constexpr mode_t private_folder = 0700;
constexpr mode_t private_file = 0600;

/// The folder may exist.
void make_private_folder(const std::string& path) {
  if (::mkdir(path.c_str(), private_folder) != 0 && errno != EEXIST)
    throw os::IoError("create the folder", path, errno);
  storage::set_mode(path, private_folder);
}

/// With links followed, even one whose target is yet to be created.
fs::path resolved(const fs::path& path, int links_left = 40) {
  fs::path whole;
  for (const fs::path& name : fs::absolute(path)) {
    if (name.empty() || name == ".") continue;
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(whole / name, not_a_link);
    if (!not_a_link && links_left == 0) throw os::IoError("open", path.native(), ELOOP);
    whole = name == ".." ? whole.parent_path()
            : not_a_link ? whole / name
                         : resolved(whole / target, links_left - 1);
  }
  return whole;
}

bool is_within(const std::string& path, const std::string& folder) {
  return (resolved(path) / "").native().starts_with((resolved(folder) / "").native());
}

[[noreturn]] void refuse(std::string_view key, const std::string& path, std::string_view cause) {
  throw os::BadSettings(fmt::format("{}: {} {}", key, os::printable(path), cause));
}

void link_or_copy(const std::string& from, const std::string& to, TaskStatus& status) {
  if (::link(from.c_str(), to.c_str()) != 0) {
    os::File source = os::File::open(from);
    os::File copy = os::File::create(to, private_file);
    const os::RawBuffer buffer(std::size_t{1} << 20);
    while (const std::size_t size = source.read(buffer.span())) {
      copy.write({buffer.span().data(), size});
      status.keep_alive();
    }
    copy.close();
  }
  storage::set_mode(to, private_file);
}

void write_private_file(const std::string& path, std::string_view text) {
  os::replace_file(path, text, private_file);
  storage::set_mode(path, private_file);
}

void require_free_folder(const RecordingOptions& place, const std::string& output) {
  const auto refuse_folder = [&](std::string_view cause) { refuse("faro.record.dir", place.folder, cause); };
  if (is_within(place.folder, output))
    refuse_folder("is in the job's output, which a failed job does not keep. Name a folder outside it.");
  if (is_within(output, place.folder))
    refuse_folder("would hold the job's output too. Name a folder for the recording alone.");
  const fs::path folder = resolved(place.folder);
  if (os::exists(folder) && (!fs::is_directory(folder) || !os::list_folder(folder).empty()))
    refuse_folder("already exists, and is not an empty folder. Remove it, or name another.");
}

std::string recording_key(const RecordingOptions& place, const std::string& output, std::size_t size) {
  constexpr std::size_t largest_key = 32;
  const auto refuse_file = [&](std::string_view cause) {
    refuse("faro.record.key.file", place.key_file, cause);
  };
  if (is_within(place.key_file, place.folder))
    refuse_file("is in faro.record.dir, where it would travel with the data. Name a file outside it.");
  if (is_within(place.key_file, output)) refuse_file("is in the job's output. Name a file outside it.");
  const fs::path path = resolved(place.key_file);
  struct stat found{};
  const bool exists = ::stat(path.c_str(), &found) == 0;
  if (exists && !S_ISREG(found.st_mode)) refuse_file("is not a file");
  if (exists && ((found.st_mode & (S_IRWXG | S_IRWXO)) != 0 || found.st_uid != ::geteuid()))
    refuse_file("is not private. It must belong to you, and have the mode 600.");
  if (exists && found.st_size > 0) {
    std::string key = std::cmp_greater(found.st_size, largest_key) ? "" : os::read_file(path, largest_key);
    if (!index_format::SpillCipher::accepts(key) || key.size() < size) {
      refuse_file(fmt::format("has {} bytes, and the job needs a key of {} raw bytes. Name a new file.",
                              found.st_size, size));
    }
    return key;
  }
  os::make_directories(path.parent_path());
  std::string key = os::random_bytes(size);
  write_private_file(path, key);
  os::File::open(path).sync();
  return key;
}

void remove_uncounted(const fs::path& job_folder, const RecordingDescription& description) {
  for (std::uint32_t map = 0; map < description.maps; ++map) {
    const fs::path folder = job_folder / recorded_map_folder(map);
    const auto counted = description.attempts.find(map);
    if (counted == description.attempts.end()) {
      os::remove_tree(folder);
      continue;
    }
    const std::vector<os::FolderEntry> entries = os::list_if_possible(folder);
    if (entries.size() > 2) write_private_file(folder / counted_file, counted->second + "\n");
    for (const os::FolderEntry& entry : entries) {
      if (entry.is_folder && entry.name != counted->second) os::remove_tree(folder / entry.name);
    }
  }
}

}  // namespace

void LocalRecorder::prepare(const RecordingOptions& options, std::size_t key_size) {
  const fs::path folder = resolved(options.folder);
  if (folder != folder_) require_free_folder(options, output_);
  key_ = options.key_file.empty() ? "" : recording_key(options, output_, key_size);
  os::make_directories(folder.parent_path());
  make_private_folder(folder);
  folder_ = folder;
}

std::string LocalRecorder::begin(RecordingDescription description) {
  const fs::path folder = fs::path(folder_) / description.job;
  make_private_folder(folder);
  write_private_file(folder / description_file, encode_description(description));
  running_ = std::move(description);
  return folder;
}

void LocalRecorder::end(JobResult& result, bool has_succeeded) {
  std::optional<RecordingDescription> description = std::exchange(running_, std::nullopt);
  if (!description) return;
  const fs::path folder = fs::path(folder_) / description->job;
  describe_end(result, has_succeeded, *description);
  try {
    write_private_file(folder / description_file, encode_description(*description));
    remove_uncounted(folder, *description);
  } catch (const os::IoError& error) {
    result.warnings.push_back(fmt::format("the recording does not say how the job ended: {}", error.what()));
  }
}

void record_map_output(const std::string& job_folder, const shuffle_protocol::TaskAttemptId& map,
                       const std::string& from, TaskStatus& status) {
  const fs::path folder = fs::path(job_folder) / recorded_map_folder(map.task) / map.to_string();
  make_private_folder(folder.parent_path());
  make_private_folder(folder);
  for (const char* const name : {"file.out", "file.out.index"})
    link_or_copy(fs::path(from) / name, folder / name, status);
  write_private_file(folder.parent_path() / counted_file, map.to_string() + "\n");
}

}  // namespace faro::task_runner
