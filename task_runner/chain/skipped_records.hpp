#pragma once

#include <string>
#include <vector>

#include "task_runner/chain/job_result.hpp"
#include "task_runner/plan/job_plan.hpp"
#include "task_runner/plan/skip_options.hpp"
#include "task_runner/task/skipping/skip_notes.hpp"

namespace faro::task_runner {

/// The file system that holds a job's output, as its driver reaches it.
class OutputFiles {
 public:
  virtual ~OutputFiles() = default;
  /// Empty if there is no such folder.
  virtual std::vector<std::string> names_in(const std::string& folder) = 0;
  virtual std::string read(const std::string& file) = 0;
  /// Creates the missing parents of `to`, which may be on another file system.
  virtual void move(const std::string& from, const std::string& to) = 0;
  virtual void remove_tree(const std::string& path) = 0;
  /// A path that the user gave, in the form in which the other functions take it.
  virtual std::string resolve(const std::string& path) = 0;
};

/// The driver's part in skipping bad records, for the jobs of one chain.
class SkippedRecords {
 public:
  struct Output {
    /// Where the job's tasks have committed their files.
    std::string folder;
    /// What `folder` is about to be renamed to, or the same. Empty if only the next job reads it.
    std::string final_path;
  };

  /// Throws now, and not after the tasks have run, if `files` cannot reach mapreduce.job.skip.outdir.
  static void check_folder(const JobPlan& plan, OutputFiles& files);

  /// Call it when the tasks of `plan` have succeeded. Throws if they have skipped too much. The last job of a
  /// chain gets the saved records of all, and warnings that name them.
  void gather(const JobPlan& plan, const Output& output, OutputFiles& files, JobResult& result);

 private:
  void finish(const Output& output, OutputFiles& files, JobResult& result) const;

  /// Of the latest job that has skipped anything.
  SkipOptions options_;
  std::vector<SkipNotes> notes_;
  /// The output of the previous job, which has the records that were saved so far.
  std::string previous_folder_;
};

/// Ends a job early whose maps are each so small that they may skip all their records, and all do.
class EarlySkipCheck {
 public:
  explicit EarlySkipCheck(const JobPlan& plan);

  /// Takes a map that has succeeded. Throws if no record has passed yet, and the maps so far are more of the
  /// job's input than it may skip.
  void add(const MapInput& input, const Counters& counters);

 private:
  SkipOptions options_;
  std::uint64_t total_bytes_ = 0;
  std::uint64_t skipped_bytes_ = 0;
  std::uint64_t skipped_records_ = 0;
  bool has_any_passed_ = false;
};

/// If the job has failed because a mapper or a reducer did at each attempt, and the user has not asked for
/// skipping, adds a line to `result.error` that gives the setting.
void advise_on_skipping(const JobPlan& plan, JobResult& result);

}  // namespace faro::task_runner
