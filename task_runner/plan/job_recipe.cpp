#include "task_runner/plan/job_recipe.hpp"

#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/reduce.hpp"
#include "fetcher/map_files.hpp"
#include "shuffle_protocol/ids.hpp"
#include "task_runner/formats/dealing_input.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/plan/engine_options.hpp"
#include "task_runner/plan/job_parts.hpp"
#include "task_runner/plan/key_ranges.hpp"

namespace faro::task_runner {
namespace {

PartOptions part_options(const JobRules& rules, const conf::Settings& settings) {
  PartOptions options{
      .base_name = rules.has_plain_part_names ? "part" : settings.get(conf::map_side.output_base_name),
      .is_lazy = settings.get(conf::map_side.lazy_output)};
  if (!shuffle_protocol::is_plain_name(options.base_name))
    settings.refuse(conf::map_side.output_base_name, "it must be a plain file name");
  return options;
}

ShuffleOptions picked_shuffle_options(const TaskPlan& plan) {
  ShuffleOptions options = shuffle_options(plan.settings);
  options.merges_ahead = plan.reduces < plan.picks.slots;
  if (plan.picks.reads_map_files) {
    // With no server, the share of memory that its index cache would have had goes to reading ahead.
    // Unless faro.memory is set, half of the machine's memory is left over, which allows more.
    constexpr std::size_t most_memory = std::size_t{4} << 20;
    const std::size_t share = std::min((plan.picks.sort_buffer_mib << 20) / 32, most_memory);
    options.fetch.map_files = std::make_shared<fetcher::MapFiles>(
        plan.maps, plan.settings.is_set(conf::jobs.memory) ? share : 4 * share);
    options.memory.leaves_in_place = true;
    options.memory.widens_merges = !plan.settings.is_set(conf::map_side.sort_factor);
  }
  return options;
}

}  // namespace

JobRecipe make_recipe(JobDefinition definition, const TaskPlan& plan, std::string spill_key) {
  JobRecipe recipe{.job = std::move(definition), .settings = visible_settings(plan), .sample = plan.sample};
  const JobDefinition& job = recipe.job;
  const conf::Settings& settings = recipe.settings;
  const RecordTypes types = map_output_types(job, plan);
  for (const TypeExpectation& expectation : job.expectations) expectation.check(types, "the map output");

  recipe.most_counters = most_counters(settings);
  recipe.disk_limits = disk_limit_options(settings);
  recipe.skip = skip_options(job, plan);
  recipe.variables = task_variable_options(settings, !plan.container_folder.empty());
  recipe.helpers = conf::deferred([&] { return helper_options(settings); });
  recipe.output_format = make_output_format(job, settings);
  recipe.output_types = output_types(job, plan);
  recipe.part = part_options(job.rules, settings);
  const KeyOrders orders = make_key_orders(job, plan);
  recipe.sort = sort_spec(settings, types, orders.sort, std::move(spill_key));
  recipe.value_sort = value_sort_options(job.rules, settings);
  recipe.grouping_order = orders.grouping;
  recipe.combiner_grouping_order = orders.combiner_grouping;

  if (plan.scope != Scope::one_reduce) {
    recipe.make_input_format = [job, settings, dealt = plan.dealt_files] {
      return dealing_input(make_input_format(job, settings), dealt);
    };
    recipe.dealt_files = plan.dealt_files;
    recipe.names_first_split = combines_files(settings);
    recipe.make_partitioner = partitioner_factory(job, plan, *types.key, orders.sort);
    recipe.collector = collector_options(plan.settings, plan.picks);
    recipe.collector.partitions = plan.reduces;
  }
  if (plan.scope != Scope::one_map && plan.reduces > 0) {
    recipe.shuffle = picked_shuffle_options(plan);
    recipe.mark = {.bytes = settings.get(conf::reduce.mark_buffer_size),
                   .share = settings.get(conf::reduce.mark_buffer_percent)};
  }
  recipe.part.is_local = plan.container_folder.empty();
  return recipe;
}

}  // namespace faro::task_runner
