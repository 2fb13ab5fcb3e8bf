#include "task_runner/task/skipping/frame_store.hpp"

#include <algorithm>

#include "index_format/ifile_writer.hpp"
#include "task_runner/task/skipping/frames.hpp"

namespace faro::task_runner {

void FrameStore::append(std::string_view frames) {
  constexpr std::size_t chunk_size = std::size_t{2} << 20;
  newest_ += frames;
  if (newest_.size() >= chunk_size) spill();
}

void FrameStore::spill() {
  // A segment gives the chunk its checksum and its encryption. Its bytes are never parsed as an IFile's.
  os::ScratchWriter file(*scratch_, "records");
  index_format::IFileWriter writer(file, format_);
  writer.append_framed(newest_);
  const index_format::IndexRecord lengths = writer.end_segment();
  writer.flush();
  chunks_.push_back({newest_start_, std::move(file).finish(), lengths});
  newest_start_ += newest_.size();
  newest_.clear();
}

std::string_view FrameStore::read(std::uint64_t offset) {
  if (offset >= newest_start_) return std::string_view(newest_).substr(offset - newest_start_);
  const Chunk& chunk = *std::prev(std::ranges::upper_bound(chunks_, offset, {}, &Chunk::start));
  if (loaded_start_ != chunk.start) load(chunk);
  return std::string_view(loaded_).substr(offset - chunk.start);
}

void FrameStore::load(const Chunk& chunk) {
  constexpr std::size_t end_marker_size = 2;
  const os::File file = os::File::open(chunk.file.path());
  os::RangeSource stored(file, 0, chunk.lengths.part_length);
  loaded_start_.reset();
  loaded_.resize(chunk.lengths.raw_length - format_.header_size());
  index_format::open_segment(stored, chunk.lengths, format_, chunk.file.path())->read_fully(loaded_);
  loaded_.resize(loaded_.size() - end_marker_size);
  loaded_start_ = chunk.start;
}

void ItemStore::append(std::string_view frames) {
  const std::uint64_t first = items_;
  for (std::string_view rest = frames; !rest.empty();) {
    const std::size_t before = frames.size() - rest.size();
    if (take_frame(rest).tag == 0) continue;
    if (items_++ == first) index_.push_back({first, frames_.size() + before});
  }
  frames_.append(frames);
}

std::uint64_t ItemStore::offset_of(std::uint64_t item) {
  if (item == items_) return frames_.size();
  auto [next_item, offset] = *std::prev(std::ranges::upper_bound(index_, item, {}, &IndexEntry::item));
  // The item starts in the same piece as the index's, and a piece is never divided between chunks.
  const std::string_view frames = frames_.read(offset);
  for (std::string_view rest = frames;;) {
    const std::size_t before = frames.size() - rest.size();
    if (take_frame(rest).tag != 0 && next_item++ == item) return offset + before;
  }
}

}  // namespace faro::task_runner
