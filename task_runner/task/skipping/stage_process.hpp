#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "task_runner/plan/job_recipe.hpp"
#include "task_runner/task/skipping/bad_item_search.hpp"
#include "task_runner/task/skipping/frame_store.hpp"
#include "task_runner/task/skipping/stage_protocol.hpp"

namespace faro::task_runner {

/// The input of a stage's runs.
class StageFeed {
 public:
  virtual ~StageFeed() = default;
  /// Empty after the last run.
  virtual std::optional<RunStart> next_run() = 0;
  /// Whole frames of the current run, valid until the next call. Empty at the run's end.
  virtual std::string_view next_frames() = 0;
};

/// How one child process ended.
struct StageResult {
  Verdict verdict = Verdict::passed;
  std::string error = {};
  Counters counters = {};
  /// The longest time for which the stage showed no progress.
  std::chrono::milliseconds longest_silence = {};
};

/// Runs a stage in a forked child process, so that the attempt outlives its crash or its hang, and can run it
/// again. Each child has a scratch folder and a working directory of its own.
///
/// The attempt must be a subreaper (os::adopt_orphans()). It must start no other process, and have no file in
/// its output folder, until the last child has ended.
class StageProcess {
 public:
  StageProcess(const JobRecipe& recipe, const TaskEnvironment& environment, Stage stage);

  /// Runs one child, which has hung once it is silent for `patience`, if that is above 0. Its output goes to
  /// `output`, or is dropped if that is null. Its side files stay only if it has passed and has an `output`.
  /// Throws if anything but the stage fails.
  StageResult run(StageFeed& feed, FrameStore* output, std::chrono::milliseconds patience);

 private:
  void remove_side_files() const;

  const JobRecipe& recipe_;
  const TaskEnvironment& environment_;
  Stage stage_;
  std::vector<pid_t> earlier_children_;
  std::size_t children_started_ = 0;
};

}  // namespace faro::task_runner
