#include "task_runner/formats/job_input.hpp"

namespace faro::task_runner {

std::vector<FileSystem::Entry> JobInput::input_files() {
  if (!listed_) listed_ = files_->list_inputs(paths_, options_);
  std::vector<Entry> entries;
  entries.reserve(listed_->size());
  for (const storage::ListedFile& file : *listed_) entries.push_back({file.path, file.size, file.block_size});
  return entries;
}

void JobInput::check_unchanged() const {
  if (listed_) files_->check_unchanged(*listed_);
}

std::vector<std::string> JobInput::listed_paths() const {
  std::vector<std::string> paths;
  if (!listed_) return paths;
  for (const storage::ListedFile& file : *listed_) paths.push_back(file.path);
  return paths;
}

}  // namespace faro::task_runner
