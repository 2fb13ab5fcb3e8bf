#include "task_runner/formats/combined_splits.hpp"

#include <utility>

#include "codec/split_stream.hpp"
#include "conf/table/input_output.hpp"
#include "task_runner/formats/splits.hpp"

namespace faro::task_runner {
namespace {

/// The last two pieces of a file are halves of what is left, so that neither is tiny.
std::uint64_t next_piece(std::uint64_t left, std::uint64_t largest) {
  if (left <= largest) return left;
  return left - largest < largest ? left / 2 : largest;
}

}  // namespace

std::vector<std::vector<FileSplit>> combined_splits(const std::vector<FileSystem::Entry>& files,
                                                    std::uint64_t largest) {
  if (largest == 0) largest = UINT64_MAX;
  std::vector<std::vector<FileSplit>> maps;
  std::vector<FileSplit> waiting;
  std::uint64_t waiting_bytes = 0;
  // An empty file is on no node, so Hadoop leaves it for the last map.
  std::vector<FileSplit> last;
  for (const FileSystem::Entry& file : files) {
    if (file.size == 0) waiting.push_back({file.path, 0, 0});
    const std::uint64_t largest_piece =
        file.size > largest && codec::is_splittable(file.path) ? largest : file.size;
    for (std::uint64_t start = 0; start < file.size;) {
      const std::uint64_t length = next_piece(file.size - start, largest_piece);
      waiting.push_back({file.path, start, length});
      start += length;
      waiting_bytes += length;
      if (waiting_bytes < largest) continue;
      maps.emplace_back();
      for (FileSplit& split : std::exchange(waiting, {}))
        (split.length == 0 ? last : maps.back()).push_back(std::move(split));
      waiting_bytes = 0;
      check_split_count(maps.size(), files.size(), conf::input_output.max_split_size.name);
    }
  }
  last.insert(last.end(), waiting.begin(), waiting.end());
  if (!last.empty()) maps.push_back(std::move(last));
  return maps;
}

}  // namespace faro::task_runner
