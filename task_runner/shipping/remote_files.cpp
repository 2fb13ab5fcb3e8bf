#include "task_runner/shipping/remote_files.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "os/url_text.hpp"
#include "storage/file_systems.hpp"
#include "storage/remote_copying.hpp"

namespace faro::task_runner {
namespace {

/// An item is a URI, so it may be percent-encoded.
storage::RemoteFileSystem::Entry find_source(const ShippedFile& file,
                                             const storage::RemoteFileSystem& remote) {
  for (const auto& spelling : {file.source, os::url_decoded(file.source, '+')}) {
    auto found = remote.find(spelling);
    if (found.kind != storage::RemoteFileSystem::Kind::missing) return found;
  }
  throw os::BadSettings(fmt::format("the file {} of {} does not exist", os::printable(file.source),
                                    file.is_archive ? "-archives" : "-files"));
}

}  // namespace

bool is_remote(const ShippedFile& file, const ShippingOptions& shipping) {
  return storage::FileSystems(shipping.storage.value()).is_remote(file.source, storage::PlainPath::local);
}

void download_shipped_files(const ShippingOptions& shipping, const storage::RemoteFileSystem& remote,
                            const std::string& shared_folder) {
  for (const ShippedFile& file : shipping.files) {
    const std::filesystem::path copy = downloaded_source(file, shared_folder);
    if (!is_remote(file, shipping) || os::exists(copy)) continue;
    os::make_directories(copy.parent_path());
    storage::download(remote, find_source(file, remote), copy);
  }
}

std::filesystem::path downloaded_source(const ShippedFile& file, const std::filesystem::path& shared_folder) {
  // The copy keeps the source's name, whose suffix says whether it is an archive to unpack.
  const std::string name = storage::name_of(file.source);
  return shared_folder / ".downloads" / file.name /
         (name.empty() || name == "." || name == ".." ? "top" : name);
}

}  // namespace faro::task_runner
