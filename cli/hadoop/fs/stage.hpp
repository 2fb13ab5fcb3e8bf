#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/hadoop/fs/item.hpp"
#include "os/folder.hpp"

namespace faro::cli::fs_shell {

/// A hidden folder in which a file or a tree is written until it is whole, or a tree is removed. Neither jobs
/// nor listings see it. If the process is killed, the next Stage in the same place removes it.
class Stage {
 public:
  static constexpr std::string_view prefix = ".faro-copying-";

  /// `folder` is the disk path of the folder that will hold what is published.
  explicit Stage(const std::string& folder);
  /// Reuses `last` if it is in `folder`, and otherwise replaces it. A new stage lists the whole folder.
  static Stage& in(const std::string& folder, std::optional<Stage>& last);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// A disk path in the stage that nothing has yet.
  [[nodiscard]] std::string new_path();

 private:
  std::string folder_;
  os::LockedFolder hidden_;
  int count_ = 0;
};

enum class IfTaken { fail, replace };

/// No rename leads from the source to the target, as when they are on different disks.
class CannotRename : public Failure {
 public:
  using Failure::Failure;
};

/// Gives the disk path `from` the name of `target`, in one durable step. On the local disks, Hadoop's .crc
/// file moves with its file, and that of a replaced file is removed.
void move_to(const std::string& from, const Item& target, IfTaken if_taken);

/// Removes the stages that killed processes left in the folder at this disk path.
void remove_abandoned_stages(const std::string& folder);

}  // namespace faro::cli::fs_shell
