#include "cli/hadoop/fs/stage.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <system_error>

#include "storage/checked_file.hpp"
#include "storage/writing.hpp"

namespace faro::cli::fs_shell {

Stage::Stage(const std::string& folder)
    : folder_(folder), hidden_(os::LockedFolder::create(folder, std::string(prefix))) {
  remove_abandoned_stages(folder);
}

Stage& Stage::in(const std::string& folder, std::optional<Stage>& last) {
  return last && last->folder() == folder ? *last : last.emplace(folder);
}

std::string Stage::new_path() { return fmt::format("{}/{}._COPYING_", hidden_.path(), count_++); }

void move_to(const std::string& from, const Item& target, IfTaken if_taken) {
  if (if_taken == IfTaken::replace && target.is_stream())
    fail(target.shown, "Is neither a file nor a folder");
  const std::string to = target.disk_entry();
  const auto remove_old_sums = [&] {
    if (target.is_local()) ::unlink(storage::crc_file_of(to).c_str());
  };
  // In this order, no crash leaves a file beside the checksums of the one that it replaced.
  if (if_taken == IfTaken::replace) remove_old_sums();
  const int result =
      if_taken == IfTaken::replace ? std::rename(from.c_str(), to.c_str()) : storage::rename_to_new(from, to);
  if (result != 0 && errno == EXDEV)
    throw CannotRename(fs_shell::quoted(target.shown) + ": Is on another disk");
  if (result != 0) fail(target.shown, std::generic_category().message(errno));
  remove_old_sums();
  const std::string sums = storage::crc_file_of(from);
  if (target.is_local() && os::exists(sums) &&
      std::rename(sums.c_str(), storage::crc_file_of(to).c_str()) != 0)
    throw os::IoError("move", sums, errno);
  target.sync_name();
}

void remove_abandoned_stages(const std::string& folder) {
  os::LockedFolder::sweep(folder, std::string(Stage::prefix));
}

}  // namespace faro::cli::fs_shell
