#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "cli/hadoop/fs/destination.hpp"
#include "cli/hadoop/fs/stage.hpp"
#include "cli/hadoop/fs/verbs.hpp"
#include "conf/text.hpp"
#include "storage/checked_file.hpp"
#include "storage/input_file.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

struct CopyOptions {
  bool keeps_times = false;
  bool keeps_modes = false;
  bool removes_sources = false;
};

/// Copies files and trees. What is new gets its name only when it is whole, and a tree that meets an existing
/// folder is merged into it. As in Hadoop, links are followed, and copies get the modes of new files.
class Copier {
 public:
  Copier(Call& call, CopyOptions options) : call_(call), options_(options) {}

  void copy(const Item& source, const Item& target) {
    if (options_.removes_sources) require_movable(source, target);
    const struct stat status = source.status();
    const bool is_folder = S_ISDIR(status.st_mode);
    if (target.exists()) {
      const bool is_merge = is_folder && target.is_folder() && !options_.removes_sources;
      if (is_merge) return merge(source, status, target);
      if (target.is_folder() || (!is_folder && !call_.arguments.has("f"))) fail(target.shown, file_exists);
      if (is_folder) fail(target.shown, is_no_folder);
    }
    require_distinct(source, target);
    const std::string staged = Stage::in(target.parent().disk_path(), stage_).new_path();
    copied_.clear();
    build(source, status, target, staged, true);
    move_to(staged, target, !is_folder && call_.arguments.has("f") ? IfTaken::replace : IfTaken::fail);
    // A folder must be writable while it is moved.
    if (is_folder) keep_attributes(status, target.disk_path());
    for (const auto& [item, version] : copied_) remove_source(item, version);
  }

 private:
  /// Marks a folder as being read. A link to it from below would make the copy endless.
  class Visit {
   public:
    Visit(Copier& copier, const Item& folder, const struct stat& status)
        : busy_(copier.busy_folders_), identity_(status.st_dev, status.st_ino) {
      if (!busy_.insert(identity_).second) fail(folder.shown, std::generic_category().message(ELOOP));
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { busy_.erase(identity_); }

   private:
    std::set<std::pair<dev_t, ino_t>>& busy_;
    std::pair<dev_t, ino_t> identity_;
  };

  void require_movable(const Item& source, const Item& target) const {
    if (call_.paths.is_root(source)) fail(source.shown, "Cannot move the root directory");
    if (target.exists() && std::filesystem::equivalent(source.disk_path(), target.disk_path()))
      fail(source.shown, "Is the same file as the target");
  }

  void merge(const Item& source, const struct stat& status, const Item& target) {
    const Visit visit(*this, source, status);
    call_.for_each(source.children(), [&](const Item& child) {
      require_copyable(child, target);
      copy(child, target.child(child.name()));
    });
    // Removing the stage changes the folder's time.
    stage_.reset();
    keep_attributes(status, target.disk_path());
  }

  /// For what a folder holds. A pipe or a device might never end, and nor would a link to where the copy
  /// goes.
  static void require_copyable(const Item& child, const Item& target) {
    const mode_t mode = child.status().st_mode;
    if (!S_ISREG(mode) && !S_ISDIR(mode)) fail(child.shown, "Is neither a file nor a folder");
    if (S_ISDIR(mode) && child.is_link() && lies_within(child.disk_path(), target.disk_path()))
      fail(child.shown, std::generic_category().message(ELOOP));
  }

  /// Writes the copy at the disk path `staged`. `is_own` is false for what lies behind a link, which a move
  /// leaves alone.
  void build(const Item& source, const struct stat& status, const Item& target, const std::string& staged,
             bool is_own) {
    const storage::WriteOptions& writing = target.files->writing();
    if (S_ISDIR(status.st_mode)) {
      const Visit visit(*this, source, status);
      storage::create_folder(staged, writing);
      for (const Item& child : source.children()) {
        require_copyable(child, target);
        const struct stat child_status = child.status();
        const std::string place = storage::joined(staged, child.name());
        build(child, child_status, target, place, is_own && !source.is_link());
        if (S_ISDIR(child_status.st_mode)) keep_attributes(child_status, place);
      }
      storage::sync_folder(staged, writing);
    } else {
      const auto file = storage::create_file(staged, writing);
      call_.pour(source, *file);
      file->close();
      if (call_.arguments.has("crc") && target.is_local()) storage::write_crc_file(staged, writing);
      keep_attributes(status, staged);
    }
    const bool is_stream = !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    if (options_.removes_sources && is_own && !is_stream)
      copied_.emplace_back(source, S_ISREG(status.st_mode) ? storage::version_of(status) : "");
  }

  void keep_attributes(const struct stat& status, const std::string& path) const {
    const std::array times{status.st_atim, status.st_mtim};
    if (options_.keeps_times && ::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0)
      throw os::IoError("set the times of", path, errno);
    if (options_.keeps_modes && ::chmod(path.c_str(), status.st_mode & (ACCESSPERMS | S_ISVTX)) != 0)
      throw os::IoError("set the mode of", path, errno);
  }

  /// Removes only what was copied, so a file that has changed since, or is new, stays with its folder.
  void remove_source(const Item& item, const std::string& version) const {
    call_.attempt(item.shown, [&] {
      if (!version.empty() && !item.is_link() && storage::version_of(item.status()) != version)
        fail(item.shown, "It changed while it was copied, so it was not removed");
      std::filesystem::remove(item.disk_entry());
      if (item.is_local()) ::unlink(storage::crc_file_of(item.path).c_str());
    });
  }

  Call& call_;
  CopyOptions options_;
  std::optional<Stage> stage_;
  std::set<std::pair<dev_t, ino_t>> busy_folders_;
  /// For a move: each source with a file's version, a folder after what it holds.
  std::vector<std::pair<Item, std::string>> copied_;
};

/// -t and -q size Hadoop's pool of threads. They are checked, and have no effect.
void parse_copy(Call& call, const Syntax& syntax) {
  call.arguments.parse(syntax);
  for (const char* const option : {"t", "q"}) {
    if (const auto number = call.arguments.value(option)) whole_number(*number);
  }
}

void copy_all(Call& call, const std::vector<Item>& sources, const Item& destination, CopyOptions options) {
  Copier copier(call, options);
  for_each_target(call, sources, destination,
                  [&](const Item& source, const Item& target) { copier.copy(source, target); });
}

void put_standard_input(Call& call, const Item& destination) {
  const Item target = target_for("-", destination);
  const bool replaces = call.arguments.has("f");
  if (target.exists() && (!replaces || target.is_folder())) fail(target.shown, file_exists);
  target.create_parents();
  Stage stage(target.parent().disk_path());
  const std::string staged = stage.new_path();
  const auto file = storage::create_file(staged, target.files->writing());
  os::File input = standard_input();
  pour(input, *file);
  file->close();
  move_to(staged, target, replaces ? IfTaken::replace : IfTaken::fail);
}

void upload(Call& call, bool removes_sources) {
  const Item destination = take_destination(call);
  if (call.arguments.operands == std::vector<std::string>{"-"}) return put_standard_input(call, destination);
  const bool keeps = call.arguments.has("p");
  copy_all(call, call.items([&](const std::string& word) { return local_sources(call, word); }), destination,
           {.keeps_times = keeps, .keeps_modes = keeps, .removes_sources = removes_sources});
}

/// -p alone keeps the times and the mode. With letters after it, t and p choose among them.
CopyOptions take_preserve_option(std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  const auto option =
      std::find_if(words.begin(), end, [](const std::string& word) { return word.starts_with("-p"); });
  if (option == end) return {};
  const std::string letters = *option == "-p" ? "tp" : conf::lowered(option->substr(2));
  if (letters.find_first_not_of("topax") != std::string::npos)
    throw WrongUsage("Illegal option " + os::printable(*option));
  words.erase(option);
  return {.keeps_times = letters.find('t') != std::string::npos,
          .keeps_modes = letters.find_first_of("pa") != std::string::npos};
}

}  // namespace

void copy(Call& call) {
  const CopyOptions options = take_preserve_option(call.arguments.operands);
  parse_copy(call, {.fewest = 2, .switches = "f d", .with_values = "t q"});
  const Item destination = take_destination(call);
  if (const auto stream = destination.is_local() ? open_stream(destination) : nullptr)
    return call.for_each(call.items(), [&](const Item& source) { call.pour(source, *stream); });
  copy_all(call, call.items(), destination, options);
}

void put(Call& call) {
  parse_copy(call, {.switches = "f p l d", .with_values = "t q"});
  upload(call, false);
}

void move_from_local(Call& call) {
  parse_copy(call, {.switches = "f p l d", .with_values = "q"});
  upload(call, true);
}

void get(Call& call) {
  parse_copy(call, {.switches = "f p crc ignoreCrc", .with_values = "t q"});
  const Item destination = take_local_destination(call);
  if (const auto stream = open_stream(destination))
    return call.for_each(call.items(), [&](const Item& source) { call.pour(source, *stream); });
  const bool keeps = call.arguments.has("p");
  copy_all(call, call.items(), destination, {.keeps_times = keeps, .keeps_modes = keeps});
}

void move(Call& call) {
  call.arguments.parse({.fewest = 2});
  const Item destination = take_destination(call);
  Copier copier(call, {.keeps_times = true, .keeps_modes = true, .removes_sources = true});
  for_each_target(call, call.items(), destination, [&](const Item& source, const Item& target) {
    if (source.files != target.files) fail(source.shown, "Does not match target filesystem");
    if (call.paths.is_root(source)) fail(source.shown, "Cannot move the root directory");
    try {
      move_to(source.disk_entry(), target, IfTaken::fail);
    } catch (const CannotRename&) {
      copier.copy(source, target);
    }
    source.sync_name();
  });
}

}  // namespace faro::cli::fs_shell
