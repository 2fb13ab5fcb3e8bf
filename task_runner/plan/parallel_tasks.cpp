#include "task_runner/plan/parallel_tasks.hpp"

#include <algorithm>
#include <array>

#include "codec/split_stream.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/task_processes.hpp"
#include "os/url_text.hpp"
#include "record/options.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/plan/job_parts.hpp"
#include "task_runner/plan/parallel_maps.hpp"
#include "task_runner/plan/settings_view.hpp"
#include "task_runner/shipping/input_mentions.hpp"

namespace faro::task_runner {
namespace {

/// How many containers a job can expect on a cluster is not known when it is planned.
constexpr std::size_t assumed_cluster_slots = 8;

std::size_t slots_of(const TaskPlan& tasks) {
  if (tasks.picks.slots != 0) return tasks.picks.slots;
  return tasks.settings.get_if_set(conf::jobs.slots).value_or(assumed_cluster_slots);
}

/// Hadoop's splits, as if the user had asked for a map for each slot.
std::vector<FileSplit> splits_for_slots(const JobPlan& plan, std::uint64_t input_bytes, std::size_t slots) {
  constexpr std::uint64_t smallest_split = 4096;
  conf::Settings settings = plan.tasks.settings;
  const auto maps = std::min<std::uint64_t>(std::max<std::uint64_t>(input_bytes / smallest_split, 2), slots);
  settings.pick(conf::input_output.maps, std::to_string(maps));
  return make_input_format(plan.job, settings)->splits(*plan.input, SettingsReader(settings));
}

bool gives_variables(std::string_view key) {
  const auto& lists = conf::task_processes;
  return std::ranges::any_of(std::array{conf::streaming.added_variables.name, lists.map_env.name,
                                        lists.child_env.name, lists.admin_env.name},
                             [&](std::string_view name) { return key.starts_with(name); });
}

InputMentions mentions_in(const TaskPlan& tasks) {
  const conf::Settings& settings = tasks.settings;
  JobScripts scripts{.shipping = shipping_options(settings, tasks.job.named_files),
                     .work_folder = settings.get(conf::streaming.work_dir)};
  for (const conf::Text& command :
       {conf::streaming.map_command, conf::streaming.combine_command, conf::streaming.reduce_command})
    scripts.commands.push_back(os::url_decoded(settings.get(command)));
  // A script may get the variable's name, or its value, through -cmdenv or another setting.
  for (conf::Entry& entry : settings.entries()) {
    if (gives_variables(entry.key)) scripts.variables.push_back(entry.value);
    if (entry.key != conf::streaming.input_dirs.name && entry.key != conf::streaming.output_dir.name)
      scripts.values.push_back(std::move(entry.value));
  }
  return find_input_mentions(scripts);
}

/// NLineInputFormat and the formats that combine files are chosen to fix what each map reads. And a job that
/// tolerates failed maps must lose only the split that is at fault, which also must count as one map among
/// all of Hadoop's.
bool keeps_hadoop_maps(const conf::Settings& settings) {
  return settings.get(conf::input_output.input_format) == "nline" || combines_files(settings) ||
         settings.get(conf::jobs.map_failure_percent) > 0;
}

ParallelMaps plan_maps(const JobPlan& plan, const std::vector<FileSplit>& splits, ParallelRules rules) {
  ParallelMaps ideal = parallel_maps(splits, rules);
  if (ideal.dealt_files.empty() && ideal.maps.size() == splits.size()) return ideal;
  const InputMentions mentions = mentions_in(plan.tasks);
  rules.may_deal = !mentions.range;
  rules.may_share = !mentions.range && !mentions.file && !mentions.is_incomplete;
  return rules.may_share ? ideal : parallel_maps(splits, rules);
}

}  // namespace

bool is_parallel(const JobPlan& plan) {
  return plan.job.rules.runs_commands && plan.tasks.settings.get(conf::streaming.parallel);
}

std::size_t size_parallel_tasks(JobPlan& plan, const std::vector<FileSplit>& splits,
                                std::size_t suitable_reduces,
                                const std::function<std::uint64_t(const FileSplit&)>& weight_of) {
  const conf::Settings& settings = plan.tasks.settings;
  const std::size_t slots = slots_of(plan.tasks);
  if (!keeps_hadoop_maps(settings)) {
    const auto is_unsplittable = [](const std::string& path) { return !codec::is_splittable(path); };
    ParallelMaps planned =
        plan_maps(plan, splits_for_slots(plan, size_of(splits), slots),
                  {.slots = slots, .is_unsplittable = is_unsplittable, .weight_of = weight_of});
    plan.maps = std::move(planned.maps);
    plan.tasks.dealt_files = std::move(planned.dealt_files);
  }
  // A partition file suits only one number of reduces, which the user must give.
  if (record::wants_total_order(settings)) return 1;
  return std::max(suitable_reduces, least_parallel_reduces(size_of(splits), slots));
}

}  // namespace faro::task_runner
