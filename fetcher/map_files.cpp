#include "fetcher/map_files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace faro::fetcher {
namespace {

using index_format::index_entry_size;
using index_format::SpillRecord;

/// With larger segments than fit in this, opening the files is a small part of the cost.
constexpr std::size_t largest_window = std::size_t{64} << 10;
constexpr std::size_t most_partitions = 256;
/// How many windows ahead to prefetch.
constexpr std::size_t lookahead = 8;
/// What a window takes besides its entries and bytes, with a usual path.
constexpr std::size_t window_overhead = sizeof(MapFiles::Window) + 256;

/// How many of `places`, from the first, follow each other in the file and fit in `room` with their entries.
std::size_t count_that_fits(const SpillRecord& places, std::size_t room) {
  std::size_t count = 0;
  std::uint64_t end = places.front().start_offset;
  for (const index_format::IndexRecord& place : places) {
    if (place.start_offset != end || place.part_length + index_entry_size > room) break;
    room -= place.part_length + index_entry_size;
    end += place.part_length;
    ++count;
  }
  return count;
}

/// `window` holds the partition.
MapFiles::Segment segment_in(std::shared_ptr<const MapFiles::Window> window, std::uint32_t partition) {
  const index_format::IndexRecord place = window->places[partition - window->first_partition];
  const std::string_view bytes =
      std::string_view(window->bytes)
          .substr(place.start_offset - window->places.front().start_offset, place.part_length);
  __builtin_prefetch(bytes.data());
  __builtin_prefetch(bytes.data() + bytes.size());
  return {.place = place, .window = std::move(window), .bytes = bytes};
}

}  // namespace

MapFiles::MapFiles(std::size_t maps, std::size_t memory)
    : window_size_(std::clamp(memory / std::max<std::size_t>(maps, 1), window_overhead, largest_window) -
                   window_overhead),
      windows_(window_size_ > 0 ? maps : 0) {}

MapFiles::Segment MapFiles::find(const WantedOutput& wanted, std::uint32_t partition) {
  if (auto window = window_of(wanted.map);
      window && window->output.map == wanted.map && window->holds(partition)) {
    return segment_in(std::move(window), partition);
  }
  const std::string path = wanted.folder + "/file.out";
  const SpillRecord places = read_places(path + ".index", partition);
  auto file = std::make_shared<const os::File>(os::File::open(path));
  const std::size_t count = count_that_fits(places, window_size_);
  if (count < 2) return {.place = places.front(), .file = std::move(file)};

  auto window = std::make_shared<Window>(
      Window{.output = wanted,
             .first_partition = partition,
             .places = {places.begin(), places.begin() + static_cast<std::ptrdiff_t>(count)}});
  const index_format::IndexRecord& last = window->places.back();
  window->bytes.resize(last.start_offset + last.part_length - places.front().start_offset);
  // A file that is cut short is reported by the reduce whose segment is missing.
  if (file->read_at(places.front().start_offset, window->bytes) < window->bytes.size())
    return {.place = places.front(), .file = std::move(file)};
  keep(wanted.map, window);
  return segment_in(std::move(window), partition);
}

std::vector<MapFiles::Segment> MapFiles::find_all_small(std::uint32_t partition) try {
  std::vector<Segment> segments;
  {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(windows_, nullptr) > 0) return {};
    segments.reserve(windows_.size());
    for (std::size_t i = 0; i < windows_.size(); ++i) {
      __builtin_prefetch(windows_[std::min(i + lookahead, windows_.size() - 1)].get());
      segments.push_back({.place = {}, .window = windows_[i]});
    }
  }
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (const Window& later = *segments[std::min(i + lookahead, segments.size() - 1)].window;
        later.holds(partition)) {
      __builtin_prefetch(later.places.data());
      __builtin_prefetch(&later.places[partition - later.first_partition]);
    }
    Segment& segment = segments[i];
    segment = segment.window->holds(partition) ? segment_in(std::move(segment.window), partition)
                                               : find(segment.window->output, partition);
    if (!segment.window) return {};
  }
  return segments;
} catch (const os::Error&) {
  // A fetcher will meet the same error, and knows whom to tell.
  return {};
}

void MapFiles::forget(const TaskAttemptId& map) { keep(map, nullptr); }

std::shared_ptr<const MapFiles::Window> MapFiles::window_of(const TaskAttemptId& map) const {
  const std::scoped_lock lock(mutex_);
  return map.task < windows_.size() ? windows_[map.task] : nullptr;
}

void MapFiles::keep(const TaskAttemptId& map, std::shared_ptr<const Window> window) {
  const std::scoped_lock lock(mutex_);
  if (map.task < windows_.size()) windows_[map.task] = std::move(window);
}

/// Returns at least one entry.
SpillRecord MapFiles::read_places(const std::string& index_path, std::uint32_t first_partition) {
  const os::File index = os::File::open(index_path);
  checked_.check(index);
  std::string entries(
      std::clamp<std::size_t>(window_size_ / index_entry_size, 1, most_partitions) * index_entry_size, '\0');
  entries.resize(index.read_at(first_partition * index_entry_size, entries));
  if (entries.size() < index_entry_size) {
    throw os::CorruptData(fmt::format("{} has {} partitions, so no partition {}", os::printable(index_path),
                                      index.size() / index_entry_size, first_partition));
  }
  return index_format::index_entries(entries);
}

}  // namespace faro::fetcher
