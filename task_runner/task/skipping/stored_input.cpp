#include "task_runner/task/skipping/stored_input.hpp"

namespace faro::task_runner {

StoredInput::StoredInput(StageFeed& feed, FrameStore frames, TaskStatus& status) : store(std::move(frames)) {
  while (const std::optional<RunStart> start = feed.next_run()) {
    const std::uint64_t first = store.items();
    for (std::string_view piece = feed.next_frames(); !piece.empty(); piece = feed.next_frames()) {
      store.append(piece);
      status.keep_alive();
    }
    runs.push_back({*start, {first, store.items()}});
  }
}

std::optional<RunStart> SelectionFeed::next_run() {
  if (next_run_ == runs_.size()) return std::nullopt;
  next_range_ = 0;
  return runs_[next_run_++].start;
}

std::string_view SelectionFeed::next_frames() {
  const ItemSelection& selection = runs_[next_run_ - 1].selection;
  if (offset_ == end_) {
    if (next_range_ == selection.size()) return {};
    const ItemRange range = selection[next_range_++];
    end_ = store_.offset_of(range.end);
    offset_ = store_.offset_of(range.begin);
  }
  if (status_ != nullptr)
    status_->set_progress(static_cast<double>(offset_) / static_cast<double>(store_.frames().size()));
  const std::string_view frames = store_.frames().read(offset_).substr(0, end_ - offset_);
  offset_ += frames.size();
  return frames;
}

}  // namespace faro::task_runner
