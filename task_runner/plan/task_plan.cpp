#include "task_runner/plan/task_plan.hpp"

#include <numeric>

#include "conf/table/fetch.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/task.hpp"
#include "task_runner/plan/serialization.hpp"

namespace faro::task_runner {
namespace {

/// This version also covers the encoding of a map's input. Raise it when either format changes.
constexpr std::string_view version = "faro job 4\n";

}  // namespace

FARO_FIELDS(conf::Entry, key, value, source, is_final, is_from_site, has_value);
FARO_FIELDS(NamedFiles, start_folder, paths, left_out);
FARO_FIELDS(JobReference, is_streaming, name, step, named_files);
FARO_FIELDS(Picks, slots, sort_buffer_mib, spills_when_full, avoids_speculation, reads_map_files);
FARO_FIELDS(DealtFile, size, split_length);
FARO_FIELDS(KeyRanges, points, compares_bytes);
FARO_FIELDS(SampleRules, places_per_byte, records_per_place, bytes_per_place, tolerates_failures);
FARO_FIELDS(TaskPlan, job, scope, settings, name, maps, reduces, picks, dealt_files, input_key_class,
            input_value_class, key_ranges, sample, shared_folder, container_folder);

template <>
struct Conversion<conf::Settings> {
  using Stored = std::vector<conf::Entry>;

  static Stored store(const conf::Settings& settings) { return settings.entries(); }
  static conf::Settings load(Stored entries) {
    conf::Settings settings;
    for (conf::Entry& entry : entries) settings.set(std::move(entry));
    return settings;
  }
};

std::uint64_t size_of(const MapInput& input) {
  return std::transform_reduce(input.begin(), input.end(), std::uint64_t{0}, std::plus(),
                               std::mem_fn(&FileSplit::length));
}

conf::Settings visible_settings(const TaskPlan& plan) {
  conf::Settings settings = plan.settings;
  const Picks& picks = plan.picks;
  settings.pick(conf::jobs.job_name, plan.name);
  settings.pick(conf::map_side.reduces, std::to_string(plan.reduces));
  // As in Hadoop, mapreduce.job.maps was only a hint, and now gets the real number.
  if (plan.scope == Scope::whole_job)
    settings.replace(conf::input_output.maps, std::to_string(plan.maps), "the splits");
  if (picks.slots != 0) settings.pick(conf::jobs.slots, std::to_string(picks.slots));
  if (picks.sort_buffer_mib != 0)
    settings.pick(conf::map_side.sort_mb, std::to_string(picks.sort_buffer_mib));
  if (picks.spills_when_full) settings.pick(conf::map_side.spill_percent, "1");
  if (picks.avoids_speculation) {
    settings.pick(conf::jobs.map_speculative, "false");
    settings.pick(conf::jobs.reduce_speculative, "false");
  }
  if (picks.reads_map_files) settings.pick(conf::fetch.transport, "local");
  if (!plan.input_key_class.empty())
    settings.pick(conf::formats.map_output_key_class, plan.input_key_class, "the input");
  if (!plan.input_value_class.empty())
    settings.pick(conf::formats.map_output_value_class, plan.input_value_class, "the input");
  if (!plan.shared_folder.empty()) settings.pick(conf::task.job_local_dir, plan.shared_folder);
  return settings;
}

std::string encode_plan(const TaskPlan& plan) { return std::string(version) + serialize(plan); }

TaskPlan decode_plan(std::string_view bytes) {
  if (!bytes.starts_with(version))
    throw os::BadSettings("faro.yarn.program is from another release of faro than the job's client");
  return deserialize<TaskPlan>(bytes.substr(version.size()));
}

}  // namespace faro::task_runner
