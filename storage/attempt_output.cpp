#include "storage/attempt_output.hpp"

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::storage {
namespace {

mode_t mode_of(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) throw os::IoError("examine", path, errno);
  return status.st_mode;
}

}  // namespace

AttemptOutput::AttemptOutput(std::string folder, WriteOptions options)
    : folder_(std::move(folder)), options_(options) {
  // umask(2) cannot read the mask without setting it, which other threads would see.
  if (options_.umask) usual_rights_ = mode_of(folder_) & ACCESSPERMS;
}

std::unique_ptr<ByteSink> AttemptOutput::create(const std::string& name) {
  const std::string path = joined(folder_, name);
  if (name.find('/') != std::string::npos) os::make_directories(parent_of(path));
  parts_.insert(path);
  return create_part(path, options_);
}

void AttemptOutput::finish() const {
  if (options_.umask) finish_below(folder_);
}

void AttemptOutput::finish_below(const std::string& folder) const {
  for (const os::FolderEntry& entry : os::list_folder(folder)) {
    const std::string path = joined(folder, entry.name);
    if (parts_.contains(path) || !(entry.is_file || entry.is_folder)) continue;
    apply_umask(path);
    if (entry.is_folder) finish_below(path);
  }
}

/// A file or folder that was created with the default mode gets the mode that it would have had under the
/// job's umask. A mode that its writer chose, as for a private file, only ever loses permissions.
void AttemptOutput::apply_umask(const std::string& path) const {
  mode_t mode = mode_of(path);
  const mode_t asked = (mode & S_IXUSR) != 0 ? ACCESSPERMS : DEFFILEMODE;
  if ((mode & ACCESSPERMS) == (asked & usual_rights_)) mode |= asked;
  set_mode(path, mode & ~options_.umask.value_or(0));
}

}  // namespace faro::storage
