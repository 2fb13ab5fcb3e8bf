#include "storage/committer.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "storage/overwriting.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::storage {
namespace {

std::optional<os::LockedFolder> try_to_claim_stage(const std::string& output, const WriteOptions& options) {
  try {
    create_folders(parent_of(output), options);
    // The name depends only on the output, so all jobs that want this output compete for one lock.
    return os::LockedFolder::claim(hidden_sibling(output, "faro-staging"));
  } catch (const os::IoError& error) {
    throw os::IoError("create the output", output, error.code());
  }
}

os::LockedFolder claim_stage(const std::string& output, const OutputStage::Options& options) {
  auto stage = try_to_claim_stage(output, options.writing);
  if (!stage) {
    throw OutputExists(fmt::format(
        "another job is writing the output {}. Wait for it, or name another folder.", os::printable(output)));
  }
  if (options.overwrites) {
    restore_previous_output(output);
    require_replaceable(output);
  } else {
    require_absent(output);
  }
  return std::move(*stage);
}

}  // namespace

void refuse_existing(const std::string& output) {
  throw OutputExists(
      fmt::format("the output {} already exists. Remove it, name another folder, or add --overwrite.",
                  os::printable(output)));
}

void require_absent(const std::string& output) {
  if (os::exists(output)) refuse_existing(output);
}

std::string hidden_sibling(const std::string& output, std::string_view purpose) {
  constexpr std::size_t longest_name = 200;
  const std::size_t name_start = output.rfind('/') + 1;
  std::string name = output.substr(name_start);
  if (name.size() > longest_name) name = fmt::format("{:x}", std::hash<std::string>()(name));
  return fmt::format("{}.{}.{}", output.substr(0, name_start), name, purpose);
}

std::vector<std::string> commit_files(const std::string& from, const std::string& to,
                                      const WriteOptions& options) {
  std::vector<std::string> replaced;
  for (const os::FolderEntry& entry : os::list_folder(from)) {
    const std::string source = from + "/" + entry.name;
    const std::string target = to + "/" + entry.name;
    const bool is_taken = os::exists(target);
    if (is_taken && entry.is_folder) {
      for (const std::string& name : commit_files(source, target, options))
        replaced.push_back(entry.name + "/" + name);
      continue;
    }
    if (entry.is_folder) sync_folders(source, options);
    if (std::rename(source.c_str(), target.c_str()) != 0) throw os::IoError("commit", source, errno);
    if (is_taken) replaced.push_back(entry.name);
  }
  sync_folder(to, options);
  return replaced;
}

OutputStage::OutputStage(std::string output, Options options)
    : output_(std::move(output)), options_(options), folder_(claim_stage(output_, options)) {}

void OutputStage::publish(const std::string& result) const {
  const std::string mark = result + "/_SUCCESS";
  if (options_.marks_success && !os::exists(mark)) create_file(mark, options_.writing)->close();
  set_folder_mode(result, options_.writing);
  sync_folders(result, options_.writing);
  if (options_.overwrites && os::exists(output_)) return replace_output(result, output_, options_.writing);
  if (rename_to_new(result, output_) != 0) {
    if (errno == EEXIST || errno == ENOTEMPTY) refuse_existing(output_);
    throw os::IoError("create", output_, errno);
  }
  try {
    sync_folder(parent_of(output_), options_.writing);
  } catch (const os::IoError&) {
    // The job fails, so the output that was just published must be withdrawn.
    if (std::rename(output_.c_str(), result.c_str()) != 0) os::remove_tree(output_);
    throw;
  }
}

}  // namespace faro::storage
