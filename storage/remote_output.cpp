#include "storage/remote_output.hpp"

#include <fmt/core.h>

#include "os/process/signals.hpp"
#include "storage/committer.hpp"
#include "storage/path.hpp"
#include "storage/remote_copying.hpp"

namespace faro::storage {

RemoteOutput::RemoteOutput(const RemoteFileSystem& remote, const std::string& output, bool overwrites)
    : remote_(remote), overwrites_(overwrites) {
  RemoteFileSystem::Entry found = remote.find(output);
  uri_ = std::move(found.uri);
  if (overwrites) {
    remote.prepare_to_replace(uri_);
  } else if (found.kind != RemoteFileSystem::Kind::missing) {
    refuse_existing(uri_);
  }
}

void RemoteOutput::require_writable() const {
  static_cast<void>(remote_.stage(uri_));
  remote_.discard_stage();
}

void RemoteOutput::publish(const std::string& folder) const {
  // Each file waits for its own round trips, so more files than cores are worth copying at once.
  constexpr std::size_t files_at_once = 8;
  const std::string staged = remote_.stage(uri_);
  try {
    upload(folder, remote_, staged, files_at_once);
    move_into_place(staged);
  } catch (const os::Interrupted&) {
    throw;  // The staging folder goes when this process ends.
  } catch (const os::Error& error) {
    try {
      remote_.discard_stage();
    } catch (const os::Error&) {
      throw os::Error(fmt::format("{}\n  The staging folder {} may be left. Remove it.", error.what(),
                                  os::printable(parent_of(staged))));
    }
    throw;
  }
}

void RemoteOutput::move_into_place(const std::string& staged) const {
  if (remote_.publish_stage()) return;
  if (!overwrites_) refuse_existing(uri_);
  remote_.replace(staged, uri_);
}

}  // namespace faro::storage
