#include "task_runner/task/reduce_task.hpp"

#include <algorithm>

#include "task_runner/engine/reduce/grouping.hpp"
#include "task_runner/engine/reduce/shuffle.hpp"
#include "task_runner/task/attempt.hpp"
#include "task_runner/task/skipping/skipping_reduce.hpp"
#include "task_runner/task/task_variables.hpp"

namespace faro::task_runner {
namespace {

std::size_t mark_memory(const MarkOptions& options, std::size_t task_memory) {
  const auto share = static_cast<std::uint64_t>(static_cast<double>(task_memory) * options.share);
  return std::max(options.bytes != 0 ? options.bytes : share, std::uint64_t{1} << 20);
}

std::unique_ptr<GroupedRecords> group_records(const JobRecipe& recipe, RecordSource& sorted,
                                              os::ScratchSpace& scratch, std::size_t mark_bytes) {
  return group(sorted, {.order = *recipe.grouping_order,
                        .types = recipe.sort.types,
                        .by_first_key = recipe.job.rules.groups_by_first_key,
                        .scratch = scratch,
                        .format = recipe.sort.format,
                        .mark_memory = mark_bytes});
}

void reduce_groups(const JobRecipe& recipe, GroupedRecords& groups, RecordSink& out, TaskContext& context,
                   TaskStatus& status) {
  if (recipe.job.reduce) {
    recipe.job.reduce(groups, out, {.input = recipe.sort.types, .output = recipe.output_types}, context);
  } else {
    pass_on([&] { return groups.next().records; }, out);
  }
  status.count("REDUCE_INPUT_GROUPS", groups.groups());
  status.count("REDUCE_INPUT_RECORDS", groups.records());
}

}  // namespace

void run_reduce_task(const JobRecipe& recipe, const TaskEnvironment& environment,
                     const fetcher::ShuffleInput& input) {
  // Streaming puts the task's variables in its commands' environment instead.
  std::optional<ScopedTaskVariables> variables;
  if (!recipe.job.rules.runs_commands) variables.emplace(recipe.variables.reduce.value());
  Attempt attempt(recipe, environment, nullptr);
  SortSpec spec = attempt.sort_spec();
  if (!recipe.job.rules.combines_in_reduce) spec.combine = nullptr;
  const auto sorted = shuffle({.options = recipe.shuffle,
                               .input = input,
                               .partition = environment.attempt.task,
                               .spec = spec,
                               .memory = environment.memory,
                               .scratch = environment.scratch,
                               .status = environment.status});
  const std::size_t mark_bytes = mark_memory(recipe.mark, environment.memory.size());
  const auto in_order = attempt.sort_values(*sorted);
  const auto groups = group_records(recipe, in_order ? *in_order : *sorted, environment.scratch, mark_bytes);
  std::unique_ptr<SkippingStage> skipping;
  if (recipe.skip.reduce.applies_to(environment.attempt.attempt)) {
    skipping =
        reduce_skipping(recipe, environment, *groups, spec.types,
                        [&](std::size_t /*run*/, RecordTypes, RecordSource& records, RecordSink& out,
                            const TaskEnvironment& child) {
                          Attempt context(recipe, child, nullptr);
                          reduce_groups(recipe, *group_records(recipe, records, child.scratch, mark_bytes),
                                        out, context, child.status);
                        });
  }
  const auto part = attempt.open_part(recipe.output_types, "REDUCE_OUTPUT_RECORDS");
  skipping ? skipping->write_output(*part)
           : reduce_groups(recipe, *groups, *part, attempt, environment.status);
  part->close();
  count_processed(recipe, environment);
}

}  // namespace faro::task_runner
