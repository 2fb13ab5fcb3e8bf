#include "cli/hadoop/fs/destination.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <filesystem>
#include <system_error>

namespace faro::cli::fs_shell {
namespace {

[[noreturn]] void fail_between(const Item& source, std::string_view target, std::string_view cause) {
  throw Failure(fmt::format("{} to {}: {}", fs_shell::quoted(source.shown), fs_shell::quoted(target), cause));
}

/// The comparison is of places on the disk, since the HDFS folder and links give a folder several names.
void require_outside(const Item& folder, const Item& target) {
  if (!lies_within(folder.disk_path(), target.disk_path())) return;
  if (lies_within(target.disk_path(), folder.disk_path()))
    fail_between(folder, target.qualified(), "are identical");
  fail_between(folder, target.shown, "is a subdirectory of itself");
}

}  // namespace

Item take_destination(Call& call) {
  if (call.arguments.operands.size() < 2) return call.paths.named(".");
  const std::string word = call.arguments.take_last();
  const std::vector<Item> matches = call.paths.matches(word);
  if (matches.size() != 1) fail(word, matches.empty() ? no_such_file : "Too many matches");
  return matches.front();
}

Item take_local_destination(Call& call) {
  return call.paths.local(call.arguments.operands.size() < 2 ? "." : call.arguments.take_last());
}

Item target_for(const std::string& name, const Item& destination) {
  if (destination.is_folder()) return destination.child(name);
  if (destination.looks_like_folder())
    fail(destination.shown, destination.exists() ? is_no_folder : no_such_file);
  return destination;
}

void for_each_target(Call& call, const std::vector<Item>& sources, const Item& destination,
                     const std::function<void(const Item& source, const Item& target)>& action) {
  if (!destination.exists()) {
    if (sources.size() > 1) fail(destination.shown, no_such_file);
    destination.require_parent();
  } else if (!destination.is_folder()) {
    if (sources.size() > 1) fail(destination.shown, is_no_folder);
    if (!call.arguments.has("f")) fail(destination.shown, file_exists);
  }
  call.for_each(sources, [&](const Item& source) {
    const Item target = target_for(source.name(), destination);
    if (source.is_folder()) require_outside(source, target);
    action(source, target);
  });
}

void require_distinct(const Item& source, const Item& target) {
  // With no host, a path is on the cluster that the other one names.
  const bool is_one_place =
      source.is_local() == target.is_local() &&
      (source.origin == target.origin || source.origin == "hdfs://" || target.origin == "hdfs://");
  if (is_one_place || !target.exists() || target.is_link() || source.is_stream()) return;
  if (std::filesystem::canonical(source.disk_path()) == std::filesystem::canonical(target.disk_path()))
    fail(source.shown, "Is the same file as the target");
}

std::unique_ptr<ByteSink> open_stream(const Item& destination) {
  if (destination.shown == "-" || destination.shown == "/dev/stdout") return std::make_unique<FileOutput>();
  if (!destination.is_local() || !destination.is_stream()) return nullptr;
  const std::string& path = destination.path;
  os::Descriptor descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!descriptor) fail(destination.shown, std::generic_category().message(errno));
  return std::make_unique<os::File>(std::move(descriptor), path);
}

std::vector<Item> local_sources(const Call& call, const std::string& word) {
  const Item item = call.paths.local(word);
  return item.exists() ? std::vector{item} : call.paths.matches(word, storage::PlainPath::local);
}

}  // namespace faro::cli::fs_shell
