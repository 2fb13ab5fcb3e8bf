#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index_format/segment.hpp"
#include "os/scratch.hpp"

namespace faro::task_runner {

/// Keeps any amount of frames in bounded memory. All but the newest go to scratch files, which are encrypted
/// if the job's spills are.
class FrameStore {
 public:
  FrameStore(os::ScratchSpace& scratch, index_format::SegmentFormat format)
      : scratch_(&scratch), format_(std::move(format)) {}

  /// Takes whole frames.
  void append(std::string_view frames);
  [[nodiscard]] std::uint64_t size() const { return newest_start_ + newest_.size(); }
  /// Whole frames from the one at `offset` on, valid until the next call. Empty only at the end.
  std::string_view read(std::uint64_t offset);

 private:
  struct Chunk {
    std::uint64_t start = 0;
    os::TemporaryFile file;
    index_format::IndexRecord lengths;
  };

  void spill();
  void load(const Chunk& chunk);

  os::ScratchSpace* scratch_;
  index_format::SegmentFormat format_;
  std::vector<Chunk> chunks_;
  std::string newest_;
  std::uint64_t newest_start_ = 0;
  std::string loaded_;
  std::optional<std::uint64_t> loaded_start_;
};

/// A FrameStore in which items are found by their numbers, which count from 0.
class ItemStore {
 public:
  explicit ItemStore(FrameStore frames) : frames_(std::move(frames)) {}

  void append(std::string_view frames);
  [[nodiscard]] std::uint64_t items() const { return items_; }
  /// Where the item's first frame is. For items() it is the end. It invalidates what read() has returned.
  std::uint64_t offset_of(std::uint64_t item);
  [[nodiscard]] FrameStore& frames() { return frames_; }

 private:
  struct IndexEntry {
    std::uint64_t item = 0;
    std::uint64_t offset = 0;
  };

  FrameStore frames_;
  /// The first item that starts in each appended piece.
  std::vector<IndexEntry> index_;
  std::uint64_t items_ = 0;
};

}  // namespace faro::task_runner
