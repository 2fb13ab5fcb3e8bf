#pragma once

#include <string>
#include <vector>

#include "task_runner/task/skipping/stage_process.hpp"

namespace faro::task_runner {

/// The items of one run of a stage.
struct RunItems {
  RunStart start;
  ItemRange items;
};

/// A task's whole input, kept so that any selection of it can be fed to the stage.
struct StoredInput {
  /// Reads `feed` to its end.
  StoredInput(StageFeed& feed, FrameStore frames, TaskStatus& status);

  ItemStore store;
  std::vector<RunItems> runs;
};

/// Feeds a selection of the items of each of some runs.
class SelectionFeed final : public StageFeed {
 public:
  struct Run {
    RunStart start;
    ItemSelection selection;
  };

  /// If there is a `status`, its progress follows the feed.
  SelectionFeed(ItemStore& store, std::vector<Run> runs, TaskStatus* status = nullptr)
      : store_(store), runs_(std::move(runs)), status_(status) {}

  std::optional<RunStart> next_run() override;
  std::string_view next_frames() override;

 private:
  ItemStore& store_;
  std::vector<Run> runs_;
  TaskStatus* status_;
  std::size_t next_run_ = 0;
  std::size_t next_range_ = 0;
  /// What is left of the current range, as offsets in the store.
  std::uint64_t offset_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace faro::task_runner
