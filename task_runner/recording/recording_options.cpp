#include "task_runner/recording/recording_options.hpp"

#include <array>

#include "conf/table/fetch.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/recording.hpp"
#include "conf/table/streaming.hpp"
#include "conf/text.hpp"
#include "record/writables.hpp"
#include "task_runner/plan/job_parts.hpp"

namespace faro::task_runner {
namespace {

/// JobDescription.java has the same list for Java jobs.
constexpr auto described_settings = std::to_array<const conf::Setting*>({
    &conf::formats.map_output_key_class,
    &conf::formats.map_output_value_class,
    &conf::formats.output_key_class,
    &conf::formats.output_value_class,
    &conf::formats.sort_comparator,
    &conf::formats.group_comparator,
    &conf::formats.comparator_options,
    &conf::formats.group_comparator_options,
    &conf::formats.key_field_separator,
    &conf::formats.compress_map_output,
    &conf::formats.map_output_codec,
    &conf::formats.snappy_buffer_size,
    &conf::formats.lz4_buffer_size,
    &conf::formats.lz4_high_compression,
    &conf::formats.zstd_level,
    &conf::formats.bzip2_block_size,
    &conf::formats.encrypt_map_output,
    &conf::fetch.check_order,
    &conf::input_output.output_format,
    &conf::input_output.output_separator,
    &conf::input_output.compress_output,
    &conf::input_output.output_codec,
    &conf::input_output.compression_type,
    &conf::input_output.sequence_block_size,
    &conf::map_side.output_base_name,
    &conf::map_side.lazy_output,
    &conf::streaming.reduce_input,
    &conf::streaming.reduce_output,
    &conf::streaming.reduce_input_separator,
    &conf::streaming.reduce_output_separator,
    &conf::streaming.reduce_key_fields,
    &conf::streaming.non_zero_exit_is_failure,
    &conf::streaming.sort_values,
    &conf::streaming.selection_separator,
    &conf::streaming.reduce_selection,
});

}  // namespace

std::optional<RecordingOptions> recording_options(const JobPlan& plan, JobResult& result) {
  const conf::Settings& settings = plan.tasks.settings;
  RecordingOptions options{.folder = settings.get(conf::recording.folder), .key_file = {}};
  if (conf::trimmed(options.folder).empty()) return std::nullopt;
  if (plan.tasks.reduces == 0) {
    result.warnings.emplace_back(
        "nothing is recorded in faro.record.dir: a job with no reduces has no shuffle");
    return std::nullopt;
  }
  if (settings.get(conf::formats.encrypt_map_output)) {
    options.key_file = settings.get(conf::recording.key_file);
    if (conf::trimmed(options.key_file).empty()) {
      settings.refuse(conf::recording.folder,
                      "the job is encrypted, and a recording holds no key\n  Name a private file outside "
                      "that folder for the key, with -D faro.record.key.file=FILE.");
    }
  }
  return options;
}

RecordingDescription describe_job(const JobPlan& plan, const shuffle_protocol::JobId& id) {
  const TaskPlan& tasks = plan.tasks;
  const RecordTypes types = map_output_types(plan.job, tasks);
  RecordingDescription description{.job = id.to_string(),
                                   .maps = static_cast<std::uint32_t>(plan.maps.size()),
                                   .reduces = static_cast<std::uint32_t>(tasks.reduces),
                                   .has_plain_part_names = plan.job.rules.has_plain_part_names};
  if (!tasks.job.is_streaming) {
    const WritableType* const named = record::find_type(types.key->class_name);
    description.program = {
        .job = tasks.job.name,
        .step = tasks.job.step,
        .has_own_order = plan.job.sort_order || named == nullptr || named->order != types.key->order};
  }
  const auto put = [&](const conf::Setting& setting, std::string_view value) {
    description.settings[std::string(setting.name)] = value;
  };
  for (const conf::Setting* const setting : described_settings) {
    if (tasks.settings.is_set(*setting)) put(*setting, tasks.settings.unparsed(*setting));
  }
  put(conf::formats.map_output_key_class, types.key->class_name);
  put(conf::formats.map_output_value_class, types.value->class_name);
  for (const conf::Flag& flag : {conf::formats.compress_map_output, conf::formats.encrypt_map_output})
    put(flag, tasks.settings.get(flag) ? "true" : "false");
  if (tasks.settings.get(conf::formats.compress_map_output))
    put(conf::formats.map_output_codec, tasks.settings.get(conf::formats.map_output_codec));
  return description;
}

void describe_end(const JobResult& result, bool has_succeeded, RecordingDescription& description) {
  description.outcome = has_succeeded ? "succeeded" : "failed";
  std::map<std::uint32_t, shuffle_protocol::TaskAttemptId> latest;
  for (const AttemptRecord& attempt : result.attempts) {
    const shuffle_protocol::TaskAttemptId& id = attempt.id;
    if (id.type != shuffle_protocol::TaskType::map) continue;
    // A restarted application master may run a map again that had succeeded.
    if (attempt.state == AttemptRecord::State::succeeded) latest[id.task] = std::max(latest[id.task], id);
    if (attempt.state == AttemptRecord::State::failed && has_succeeded) description.left_out.insert(id.task);
  }
  for (const auto& [map, id] : latest) {
    description.attempts[map] = id.to_string();
    description.left_out.erase(map);
  }
}

void apply_description(const RecordingDescription& description, const std::string& source,
                       conf::Settings& settings) {
  for (const conf::Setting* const setting : described_settings) {
    const auto described = description.settings.find(std::string(setting->name));
    if (described != description.settings.end()) settings.pick(*setting, described->second, source);
  }
  drop_blank_classes(settings);
}

void drop_blank_classes(conf::Settings& settings) {
  for (const conf::Setting* const setting : described_settings) {
    if (setting->name.ends_with(".class") && settings.is_set(*setting) && settings.unparsed(*setting).empty())
      settings.correct(*setting, std::nullopt);
  }
}

}  // namespace faro::task_runner
