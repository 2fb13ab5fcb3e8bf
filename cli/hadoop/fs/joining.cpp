#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "cli/hadoop/fs/destination.hpp"
#include "cli/hadoop/fs/stage.hpp"
#include "cli/hadoop/fs/verbs.hpp"
#include "storage/input_file.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {
namespace {

namespace fs = std::filesystem;

/// The file that writing to `item` reaches, so that replacing it leaves a link in place.
Item behind_links(const Item& item) {
  if (!item.exists() || !item.is_link()) return item;
  const fs::path file = fs::weakly_canonical(item.disk_path());
  const fs::path path = file.lexically_relative(fs::canonical(item.files->disk_path("/")));
  return {item.files, item.origin, "/" + path.native(), item.shown};
}

/// Returns the disk path of a new file of the stage, which `write` has filled.
std::string write_staged(Stage& stage, const Item& target, const std::function<void(ByteSink&)>& write) {
  std::string staged = stage.new_path();
  const auto file = storage::create_file(staged, target.files->writing());
  write(*file);
  file->close();
  return staged;
}

/// The new file has the mode of the old one, as it would if that had been written in place.
void replace(const Item& target, const std::string& staged) {
  if (target.exists()) fs::permissions(staged, fs::status(target.disk_path()).permissions() & fs::perms::all);
  move_to(staged, target, IfTaken::replace);
}

/// Makes appends in one folder take turns, where the file system has locks.
os::Descriptor lock_folder(const std::string& path) {
  os::Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  os::uninterrupted([&] { return ::flock(folder.get(), LOCK_EX); });
  return folder;
}

/// Replaces `target` by a copy that ends with the file `addition`. Appending in place would be quicker, but a
/// process that is killed meanwhile would leave half of the addition behind.
void extend(const Call& call, Stage& stage, const Item& target, const std::string& addition) {
  const os::Descriptor lock = lock_folder(stage.folder());
  if (!target.exists()) return move_to(addition, target, IfTaken::fail);
  if (::access(target.disk_path().c_str(), W_OK) != 0)
    fail(target.shown, std::generic_category().message(errno));
  const std::string version = storage::version_of(target.status());
  const std::string whole = write_staged(stage, target, [&](ByteSink& out) {
    call.pour(target, out);
    pour_from(os::File::open(addition), 0, out);
  });
  if (storage::version_of(target.status()) != version)
    fail(target.shown, "It changed meanwhile, so nothing was appended");
  replace(target, whole);
}

}  // namespace

void get_merged(Call& call) {
  call.arguments.parse({.fewest = 2, .switches = "nl skip-empty-file"});
  const Item destination = take_local_destination(call);
  if (destination.shown != "-" && destination.is_folder()) fail(destination.shown, is_a_folder);
  std::vector<Item> sources;
  call.for_each(call.items(), [&](const Item& item) {
    if (!item.is_folder()) return sources.push_back(item);
    std::vector<Item> children = item.children();
    sort_by_uri(children);
    std::ranges::copy_if(children, std::back_inserter(sources),
                         [](const Item& child) { return !child.is_folder(); });
  });
  if (call.exit_code != 0) return;

  const auto merge = [&](ByteSink& out) {
    for (const Item& source : sources) {
      call.pour(source, out);
      const bool is_skipped = call.arguments.has("skip-empty-file") && source.status().st_size == 0;
      if (call.arguments.has("nl") && !is_skipped) out.write("\n");
    }
  };
  call.attempt(destination.shown, [&] {
    if (const auto stream = open_stream(destination)) return merge(*stream);
    const Item target = behind_links(destination);
    for (const Item& source : sources) require_distinct(source, target);
    target.create_parents();
    Stage stage(target.parent().disk_path());
    replace(target, write_staged(stage, target, merge));
  });
}

void append(Call& call) {
  std::vector<std::string>& words = call.arguments.operands;
  if (words.size() < 2) throw Failure("missing destination argument");
  call.arguments.parse({.fewest = 2, .switches = "n"});
  const Item target = behind_links(take_destination(call));
  if (target.is_folder())
    throw Failure(fmt::format("Cannot append to directory {}; already exists as a directory.",
                              os::printable(target.path)));
  if (fs::is_other(target.disk_path())) fail(target.shown, "Is neither a file nor a folder");
  const bool reads_standard_input = std::erase(words, "-") > 0;
  if (reads_standard_input && !words.empty())
    throw Failure("stdin (-) must be the sole input argument when present");
  const std::vector<Item> sources =
      call.items([&](const std::string& word) { return local_sources(call, word); });
  if (call.exit_code != 0) return;
  for (const Item& source : sources) {
    // Hadoop's line has the path alone.
    if (!source.exists()) throw Failure(fmt::format("{}\n  {}", os::printable(source.path), no_such_file));
  }

  call.attempt(target.shown, [&] {
    target.create_parents();
    Stage stage(target.parent().disk_path());
    // All the input is read first, so that a slow pipe holds up no other append.
    const std::string addition = write_staged(stage, target, [&](ByteSink& out) {
      for (const Item& source : sources) call.pour(source, out);
      if (!reads_standard_input) return;
      os::File input = standard_input();
      pour(input, out);
    });
    extend(call, stage, target, addition);
  });
}

}  // namespace faro::cli::fs_shell
