#pragma once

#include <functional>
#include <optional>
#include <string>

#include "task_runner/task/skipping/frames.hpp"
#include "task_runner/task/skipping/stored_input.hpp"

namespace faro::task_runner {

/// Runs a mapper or a reducer in child processes until one of them succeeds, without the items on which it
/// fails. The result is that of this one process: it has seen every other item once, and in order. Its output
/// is held back until then, so that nothing of a failed try reaches the attempt's.
class SkippingStage {
 public:
  /// Says where an item is, for the user, given its number and its first frame.
  using PlaceOf = std::function<std::string(std::uint64_t item, const Frame&)>;

  SkippingStage(const JobRecipe& recipe, const TaskEnvironment& environment, Stage stage);

  /// Runs the stage on all of `feed`, which is not stored. Returns whether it has succeeded.
  bool run_on_all(StageFeed& feed);
  /// Stores `feed`, and runs the stage until it succeeds. The skipped items are then counted and saved.
  /// Returns how many records they hold. Throws if skipping does not help, or may not.
  std::uint64_t run_skipping(StageFeed& feed, const PlaceOf& place_of);
  /// Passes on the output of the run that succeeded, and frees it.
  void write_output(RecordSink& out);

 private:
  [[nodiscard]] FrameStore new_store() const;
  bool run_remaining(StoredInput& input, const BadItemSearch& search);
  void search_runs(StoredInput& input, BadItemSearch& search, const PlaceOf& place_of);
  Verdict probe(ItemStore& store, RunStart start, const ItemSelection& selection, Patience patience);
  [[nodiscard]] std::string explain(const SearchFailure& failure, ItemStore& store,
                                    const PlaceOf& place_of) const;

  const JobRecipe& recipe_;
  const TaskEnvironment& environment_;
  bool is_map_;
  StageProcess process_;
  std::optional<FrameStore> output_;
  /// The errors of the first and the latest run that was meant to count, and failed.
  std::optional<std::string> first_error_;
  std::string last_error_;
  bool has_hung_ = false;
  /// Of the probes that have passed.
  std::chrono::milliseconds longest_silence_ = {};
};

/// Adds Hadoop's counter of processed records or groups, if the job is to have it. Call it as the task ends.
void count_processed(const JobRecipe& recipe, const TaskEnvironment& environment);

}  // namespace faro::task_runner
