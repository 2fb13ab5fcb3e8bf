#include "cli/replay/replayed_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/replay/other_sorts.hpp"
#include "cli/streaming_request.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/streaming.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "record/options.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/plan/engine_options.hpp"
#include "task_runner/plan/job_parts.hpp"
#include "task_runner/plan/planner.hpp"

namespace faro::cli {
namespace {

using Program = task_runner::RecordingDescription::Program;

const Program* recorded_program(const ReplaySource& source) {
  const auto& description = source.outputs.description;
  return description && description->program ? &*description->program : nullptr;
}

/// Null if there is no --job.
const JobDefinition* named_job(const Invocation& invocation, const ReplaySource& source) {
  if (!invocation.has("--job")) return nullptr;
  const JobDefinition& job = invocation.job(invocation.value("--job"));
  return is_another_sort(job, source, invocation.settings) ? &invocation.job("identity") : &job;
}

/// The job of --job, or else the recorded job. Null if this program has neither.
const JobDefinition* own_job(const Invocation& invocation, const ReplaySource& source) {
  const Program* const recorded = recorded_program(source);
  const JobDefinition* job = named_job(invocation, source);
  if (recorded == nullptr) return job;
  const auto named = std::ranges::find(invocation.jobs, recorded->job, &JobDefinition::name);
  if (named != invocation.jobs.end() && (job == nullptr || job == &*named)) {
    job = &*named;
    for (std::size_t step = 0; step < recorded->step && job != nullptr; ++step) job = job->then.get();
  }
  const bool may_know_order = job != nullptr && (job->sort_order || job->map_output.key != nullptr);
  if (recorded->has_own_order && !may_know_order) {
    throw os::BadSettings(
        fmt::format("the keys in {} are sorted by the code of the job {}\n  Run this command with that job's "
                    "program in place of faro.",
                    os::printable(source.outputs.folder), os::printable(recorded->job)));
  }
  return job;
}

task_runner::JobPlan plan_reduces(const JobDefinition& job, conf::Settings settings,
                                  const std::string& output) {
  // No setting can name a type that the job itself defines.
  const auto forget = [&](const conf::Text& setting, const WritableType* own) {
    if (own != nullptr && own->class_name == settings.get(setting)) settings.correct(setting, std::nullopt);
  };
  forget(conf::formats.map_output_key_class, job.map_output.key);
  forget(conf::formats.map_output_value_class, job.map_output.value);
  // The job's own code takes the place of the Java class that the recorded job had there.
  if (job.sort_order) settings.correct(conf::formats.sort_comparator, std::nullopt);
  if (job.grouping_order) settings.correct(conf::formats.group_comparator, std::nullopt);
  if (job.output_format) settings.correct(conf::input_output.output_format, std::nullopt);
  return task_runner::plan_job(
      {.job = job,
       .settings = std::move(settings),
       .paths = {.inputs = {}, .output = output},
       .open_input = [](const auto& planned) { return task_runner::local_job_input({}, planned); },
       .machine = os::this_machine(),
       .scope = task_runner::Scope::one_reduce});
}

/// Removes the recorded job's reducer, and the types that it wrote.
void drop_reducer(conf::Settings& settings) {
  for (const conf::Text& setting :
       {conf::map_side.reduce_class, conf::streaming.reducer_class, conf::streaming.reduce_command,
        conf::formats.output_key_class, conf::formats.output_value_class}) {
    settings.correct(setting, std::nullopt);
  }
}

task_runner::JobRequest streaming_reducer(const Invocation& invocation, const conf::Settings& settings) {
  Invocation streaming{.settings = settings, .jobs = {}, .given = {}, .words = {}};
  for (const std::string option : {"-reducer", "-files", "-cmdenv", "-output"}) {
    if (invocation.has("-" + option)) streaming.given[option] = invocation.values("-" + option);
  }
  task_runner::JobRequest request = streaming_request(streaming);
  require_shipped_files(request.settings);
  return request;
}

/// Whether the recorded job named its parts part-NNNNN, if anything says.
std::optional<bool> has_plain_part_names(const ReplaySource& source, const conf::Settings& settings) {
  if (source.outputs.description) return source.outputs.description->has_plain_part_names;
  const std::optional<std::string> new_api = settings.find("mapred.reducer.new-api");
  if (!new_api) return std::nullopt;
  return conf::lowered(conf::trimmed(*new_api)) != "true";
}

}  // namespace

task_runner::SortSpec printing_spec(const Invocation& invocation, const ReplaySource& source,
                                    PrintFormat format) {
  conf::Settings settings = invocation.settings;
  if (const JobDefinition* const job = own_job(invocation, source)) {
    drop_reducer(settings);
    const task_runner::JobPlan plan = plan_reduces(*job, settings, {});
    return task_runner::sort_spec(plan.tasks.settings, task_runner::map_output_types(*job, plan.tasks),
                                  task_runner::make_key_orders(*job, plan.tasks).sort, source.spill_key);
  }
  const RecordTypes types = printed_types(settings, format);
  return task_runner::sort_spec(settings, types,
                                record::key_order_from(settings, conf::formats.sort_comparator, *types.key),
                                source.spill_key);
}

task_runner::JobPlan plan_replayed_reduces(const Invocation& invocation, const ReplaySource& source) {
  conf::Settings settings = invocation.settings;
  const JobDefinition* const own = own_job(invocation, source);
  if (own != nullptr || invocation.has("--reducer")) drop_reducer(settings);
  const bool is_streaming = invocation.has("--reducer") || settings.is_set(conf::streaming.reduce_command) ||
                            settings.is_set(conf::streaming.reducer_class) ||
                            (own == nullptr && settings.get(conf::streaming.sort_values));
  JobDefinition job = own != nullptr ? *own : invocation.job("identity");
  if (is_streaming) {
    task_runner::JobRequest request = streaming_reducer(invocation, settings);
    // A job's own types and order still say how to merge, and its `configure` how to write the parts.
    request.job.map_output = job.map_output;
    request.job.sort_order = job.sort_order;
    request.job.configure = job.configure;
    request.job.defaults = job.defaults;
    job = std::move(request.job);
    settings = std::move(request.settings);
  } else if (own == nullptr && !settings.is_set(conf::map_side.reduce_class)) {
    drop_reducer(settings);
    fmt::print(stderr, "faro: with neither --reducer nor --job, the records are written unchanged\n");
  }
  job.rules.has_plain_part_names =
      has_plain_part_names(source, settings).value_or(job.rules.has_plain_part_names);
  return plan_reduces(job, std::move(settings), invocation.value("--output"));
}

}  // namespace faro::cli
