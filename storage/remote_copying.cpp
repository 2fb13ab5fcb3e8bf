#include "storage/remote_copying.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "storage/path.hpp"

namespace faro::storage {
namespace {

void copy_bytes(const RandomAccessSource& from, ByteSink& to) {
  constexpr std::uint64_t piece_size = std::uint64_t{256} << 10;
  std::string piece(std::min(from.size(), piece_size), '\0');
  os::RangeSource bytes(from, 0, from.size());
  while (const std::size_t got = piece.empty() ? 0 : bytes.read(piece)) to.write({piece.data(), got});
  to.close();
}

struct Tree {
  /// Relative paths.
  std::vector<std::string> folders;
  std::vector<std::string> files;
};

/// A link to a folder that holds it ends in ELOOP.
void add_entries(const std::string& top, const std::string& below, Tree& tree) {
  for (const os::FolderEntry& entry : os::list_folder(joined(top, below))) {
    const std::string name = below.empty() ? entry.name : joined(below, entry.name);
    struct stat status{};
    if (::stat(joined(top, name).c_str(), &status) != 0)
      throw os::IoError("copy the output file", name, errno);
    if (S_ISDIR(status.st_mode)) {
      tree.folders.push_back(name);
      add_entries(top, name, tree);
    } else if (S_ISREG(status.st_mode)) {
      tree.files.push_back(name);
    } else {
      throw os::Error(fmt::format("the output file {} is a pipe, socket or device, which cannot be copied",
                                  os::printable(name)));
    }
  }
}

}  // namespace

void download(const RemoteFileSystem& remote, const RemoteFileSystem::Entry& source,
              const std::string& target) {
  if (source.kind != RemoteFileSystem::Kind::folder) {
    os::File copy = os::File::create(target);
    return copy_bytes(*remote.open(source.uri), copy);
  }
  os::make_folder(target);
  for (const RemoteFileSystem::Entry& entry : remote.entries_in(source.uri))
    download(remote, entry, joined(target, name_of(entry.uri)));
}

void upload(const std::string& folder, const RemoteFileSystem& remote, const std::string& target,
            std::size_t threads) {
  Tree tree;
  add_entries(folder, "", tree);
  for (const std::string& name : tree.folders) remote.create_folder(joined(target, name));

  std::atomic<std::size_t> next = 0;
  const auto copy_files = [&] {
    try {
      for (std::size_t i = next++; i < tree.files.size(); i = next++) {
        const os::File file = os::File::open(joined(folder, tree.files[i]));
        copy_bytes(file, *remote.create(joined(target, tree.files[i])));
      }
    } catch (...) {
      next = tree.files.size();  // The other threads start no more files.
      throw;
    }
  };
  // If no thread can be started, std::async defers the call to get().
  std::vector<std::future<void>> copiers;
  for (std::size_t i = 0; i < std::min(threads, tree.files.size()); ++i)
    copiers.push_back(std::async(copy_files));
  for (std::future<void>& copier : copiers) copier.get();
}

}  // namespace faro::storage
