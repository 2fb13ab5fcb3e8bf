#pragma once

#include <string>

#include "storage/remote_file_system.hpp"

namespace faro::storage {

/// Copies a remote file or tree to `target`, a new path on a local disk. Nothing is synced.
void download(const RemoteFileSystem& remote, const RemoteFileSystem::Entry& source,
              const std::string& target);

/// Copies the contents of the local `folder` into the remote folder `target`, up to `threads` files at a
/// time. It follows links, as `hadoop fs -put` does.
void upload(const std::string& folder, const RemoteFileSystem& remote, const std::string& target,
            std::size_t threads);

}  // namespace faro::storage
