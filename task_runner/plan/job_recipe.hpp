#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "task_runner/engine/map/collector.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/engine/reduce/shuffle_options.hpp"
#include "task_runner/plan/process_options.hpp"
#include "task_runner/plan/skip_options.hpp"
#include "task_runner/plan/task_plan.hpp"
#include "task_runner/plan/value_sort_options.hpp"

namespace faro::task_runner {

/// How a task names and creates its part file.
struct PartOptions {
  std::string base_name;
  /// A task that writes no record leaves no file.
  bool is_lazy = false;
  /// faro itself writes the file, to a disk of this machine.
  bool is_local = true;
};

/// How much memory a reducer's mark() may fill before it goes to scratch files.
struct MarkOptions {
  std::uint64_t bytes = 0;
  /// A share of the task's memory, which counts if `bytes` is 0.
  double share = 0;
};

/// A plan, resolved into the objects and options that its tasks use. Tasks read no settings beyond it.
struct JobRecipe {
  JobDefinition job;
  /// For scripts and the job's own code to see.
  conf::Settings settings = {};
  std::size_t most_counters = 0;
  TaskVariableOptions variables = {};
  /// Used only by a task that leaves processes behind.
  conf::Deferred<HelperOptions> helpers = {};
  DiskLimitOptions disk_limits = {};
  SkipOptions skip = {};

  /// A factory, since each map makes its own input format.
  std::function<std::unique_ptr<InputFormat>()> make_input_format = {};
  DealtFiles dealt_files = {};
  /// As with Hadoop's CombineFileInputFormat, a command that maps several splits is told of the first.
  bool names_first_split = false;
  /// Each map makes its own partitioner, from its context. The factory gives null if there are fewer than two
  /// reduces.
  JobDefinition::Factory<index_format::Partitioner> make_partitioner = {};
  std::optional<SampleRules> sample = {};
  /// Its `partitions` is the number of reduces.
  CollectorOptions collector = {};

  /// Its `combine` is empty: each task binds the job's combiner to its own context.
  SortSpec sort = {};
  std::shared_ptr<const KeyOrder> grouping_order = {};
  std::shared_ptr<const KeyOrder> combiner_grouping_order = {};
  std::optional<ValueSortOptions> value_sort = {};
  ShuffleOptions shuffle = {};
  MarkOptions mark = {};

  std::shared_ptr<OutputFormat> output_format = {};
  RecordTypes output_types = {};
  PartOptions part = {};
};

/// Throws BadSettings for a setting that is wrong or cannot be honoured. `spill_key` is used only if the job
/// is encrypted.
JobRecipe make_recipe(JobDefinition job, const TaskPlan& plan, std::string spill_key);

}  // namespace faro::task_runner
