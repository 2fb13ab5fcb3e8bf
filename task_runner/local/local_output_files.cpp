#include "task_runner/local/local_output_files.hpp"

#include "os/folder.hpp"
#include "os/scratch.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::task_runner {

std::vector<std::string> LocalOutputFiles::names_in(const std::string& folder) {
  std::vector<std::string> names;
  if (!os::exists(folder)) return names;
  for (os::FolderEntry& entry : os::list_folder(folder)) names.push_back(std::move(entry.name));
  return names;
}

std::string LocalOutputFiles::read(const std::string& file) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  return os::read_file(file, most_bytes);
}

void LocalOutputFiles::move(const std::string& from, const std::string& to) {
  const std::string folder = storage::parent_of(to);
  storage::create_folders(folder, options_.writing);
  os::TemporaryFile(from).move_to(to);
  if (options_.writing.syncs) os::File::open(to).sync();
  storage::sync_folder(folder, options_.writing);
}

void LocalOutputFiles::remove_tree(const std::string& path) { os::remove_tree(path); }

std::string LocalOutputFiles::resolve(const std::string& path) {
  return storage::FileSystems(options_).disk_path(path);
}

}  // namespace faro::task_runner
