#include "task_runner/streaming/streaming_options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "conf/class_name.hpp"
#include "conf/secrets.hpp"
#include "conf/settings.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/task_processes.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/url_text.hpp"
#include "record/java/regex.hpp"
#include "record/options.hpp"

namespace faro::task_runner {
namespace {

/// The settings that say what a stage runs.
struct StageSettings {
  const conf::Text& java_class;
  const conf::Text& command;
};

StageSettings stage_settings(Role role) {
  if (role == Role::mapper) return {conf::streaming.mapper_class, conf::streaming.map_command};
  if (role == Role::combiner) return {conf::streaming.combiner_class, conf::streaming.combine_command};
  return {conf::streaming.reducer_class, conf::streaming.reduce_command};
}

/// The settings that say how records pass to and from a stage.
struct RecordSettings {
  const conf::Text& input;
  const conf::Text& input_separator;
  const conf::Text& output;
  const conf::Text& output_separator;
  const conf::Integer& key_fields;
  const conf::Text& selection;
};

constexpr RecordSettings map_records{.input = conf::streaming.map_input,
                                     .input_separator = conf::streaming.map_input_separator,
                                     .output = conf::streaming.map_output,
                                     .output_separator = conf::streaming.map_output_separator,
                                     .key_fields = conf::streaming.map_key_fields,
                                     .selection = conf::streaming.map_selection};
constexpr RecordSettings reduce_records{.input = conf::streaming.reduce_input,
                                        .input_separator = conf::streaming.reduce_input_separator,
                                        .output = conf::streaming.reduce_output,
                                        .output_separator = conf::streaming.reduce_output_separator,
                                        .key_fields = conf::streaming.reduce_key_fields,
                                        .selection = conf::streaming.reduce_selection};

/// A combiner has the reducer's settings on both of its sides.
const RecordSettings& record_settings(Role role) {
  return role == Role::mapper ? map_records : reduce_records;
}

constexpr std::string_view aggregate_reducer =
    "org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer";

constexpr std::string_view aggregate_combiner =
    "org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorCombiner";

constexpr auto built_in_equivalents = std::to_array<std::pair<std::string_view, StageKind>>({
    {"org.apache.hadoop.mapred.lib.IdentityMapper", StageKind::identity},
    {"org.apache.hadoop.mapred.lib.IdentityReducer", StageKind::identity},
    {"org.apache.hadoop.mapred.lib.FieldSelectionMapReduce", StageKind::field_selection},
    {aggregate_reducer, StageKind::aggregate_reducer},
    {aggregate_combiner, StageKind::aggregate_combiner},
});

std::optional<StageKind> built_in_equivalent_of(std::string_view name) {
  for (const auto& [class_name, kind] : built_in_equivalents) {
    if (conf::names_class(name, class_name)) return kind;
  }
  return std::nullopt;
}

/// As in com.example.WordMapper, and unlike mapper.py or mapper.R.
bool looks_like_class(std::string_view word) {
  const auto name = conf::simple_name(word);
  const auto fits = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '.' || byte == '_' || byte == '$';
  };
  return name.size() > 2 && name.size() < word.size() &&
         std::isupper(static_cast<unsigned char>(name.front())) != 0 && std::ranges::all_of(word, fits);
}

std::string command_of(Role role, const conf::Settings& settings) {
  return os::url_decoded(settings.get(stage_settings(role).command));
}

StageKind kind_of(Role role, const conf::Settings& settings) {
  const StageSettings stage = stage_settings(role);
  const auto kind = built_in_equivalent_of(settings.get(stage.java_class));
  const bool has_command = role == Role::mapper ? settings.is_set(stage.command)
                                                : !conf::trimmed(command_of(role, settings)).empty();
  // Aggregate's own combiner wins over -combiner.
  if (kind != StageKind::aggregate_combiner && has_command) return StageKind::command;
  if (!settings.is_set(stage.java_class)) return StageKind::none;
  if (!kind || (role == Role::mapper && kind != StageKind::identity && kind != StageKind::field_selection)) {
    settings.refuse(
        stage.java_class,
        fmt::format("faro runs no Java, and has no built-in equivalent of this {}\n  It has IdentityMapper, "
                    "IdentityReducer, FieldSelectionMapReduce and, as a reducer, aggregate.",
                    role_name(role)));
  }
  return *kind;
}

bool reads_plain_text(const conf::Settings& settings) {
  return settings.get(conf::input_output.input_format) == "text";
}

EncoderOptions encoder_options(Role role, const conf::Settings& settings) {
  const RecordSettings& records = record_settings(role);
  EncoderOptions options{.protocol = protocol_from(settings, records.input),
                         .separator = settings.get(records.input_separator)};
  if (role == Role::mapper) {
    const std::optional<bool> given = settings.get_if_set(conf::streaming.ignore_key);
    options.ignores_key = given ? *given : reads_plain_text(settings);
  }
  return options;
}

DecoderOptions decoder_options(Role role, const conf::Settings& settings) {
  const RecordSettings& records = record_settings(role);
  return {.protocol = protocol_from(settings, records.output),
          .separator = settings.get(records.output_separator),
          .key_fields = settings.get(records.key_fields)};
}

std::optional<std::int64_t> records_to_skip_input(Role role, const conf::Settings& settings) {
  const conf::Integer& setting = conf::task_processes.records_to_skip_input;
  if (role != Role::mapper || conf::trimmed(settings.unparsed(setting)).empty()) return std::nullopt;
  return settings.get(setting);
}

/// The table's keys, except faro's own and credentials, and then the other keys that were set.
std::vector<ExportedSetting> exported_settings(const conf::Settings& settings) {
  std::vector<ExportedSetting> exported;
  for (const auto& section : conf::table()) {
    for (const auto& setting : section.settings) {
      if (!setting.name.starts_with("faro.") && !conf::is_credential(setting.name))
        exported.push_back({std::string(setting.name), setting.aliases});
    }
  }
  for (auto& entry : settings.entries()) {
    if (conf::find_setting(entry.key) == nullptr) exported.push_back({std::move(entry.key)});
  }
  return exported;
}

CommandOptions command_options(Role role, const conf::Settings& settings, const NamedFiles& named,
                               const std::string& container_folder) {
  return {.role = role,
          .command = command_of(role, settings),
          .encoder = encoder_options(role, settings),
          .decoder = decoder_options(role, settings),
          .log = {.reporter_prefix = settings.get(conf::streaming.reporter_prefix),
                  .limit = settings.get(conf::streaming.log_limit)},
          .join_delay = std::chrono::milliseconds(settings.get(conf::streaming.join_delay)),
          .must_exit_with_zero = settings.get(conf::streaming.non_zero_exit_is_failure),
          .records_to_skip_input = records_to_skip_input(role, settings),
          .environment = {.task_variables = task_variable_options(settings, !container_folder.empty()),
                          .exported = exported_settings(settings),
                          .most_characters = settings.get(conf::streaming.truncate_limit),
                          .added = settings.get(conf::streaming.added_variables)},
          .shipping = shipping_options(settings, named, container_folder)};
}

FieldSelectionOptions field_selection_options(Role role, const conf::Settings& settings) {
  const bool is_mapper = role == Role::mapper;
  FieldSelectionOptions options{.is_mapper = is_mapper,
                                .ignores_key = is_mapper && reads_plain_text(settings),
                                .separator = settings.get(conf::streaming.selection_separator)};
  try {
    const record::Regex compiled{options.separator};
  } catch (const os::BadSettings& error) {
    settings.refuse(conf::streaming.selection_separator, error.what());
  }

  const conf::Text& setting = record_settings(role).selection;
  const auto spec = settings.get(setting);
  const auto colon = spec.find(':');
  const auto key = FieldChoice::parse(spec.substr(0, colon));
  const auto value = colon == std::string::npos ? std::nullopt : FieldChoice::parse(spec.substr(colon + 1));
  if (!key || !value) {
    settings.refuse(setting,
                    fmt::format("it must be keys:values, each a list of fields from 0 to {}, as in 4,0-2:5-",
                                FieldChoice::last_field));
  }
  // Hadoop takes an open range only among the values.
  options.key.fields = key->fields;
  options.value = *value;
  if (is_mapper && options.key.empty()) std::swap(options.key, options.value);
  return options;
}

void refuse_what_needs_java(const conf::Settings& settings) {
  // Check the partitioner here: a job with one reduce never makes one, and would not notice an unknown class.
  if (!record::wants_total_order(settings)) {
    record::partitioner_from(settings, record::text_type, 2);
  }
  if (settings.is_set(conf::streaming.identifier_resolver) &&
      !conf::names_class(settings.get(conf::streaming.identifier_resolver),
                         "org.apache.hadoop.streaming.io.IdentifierResolver")) {
    settings.refuse(conf::streaming.identifier_resolver,
                    "faro runs no Java; it has text, keyonlytext, rawbytes and typedbytes");
  }
}

}  // namespace

StreamingOptions streaming_options(const conf::Settings& settings, const NamedFiles& named,
                                   const std::string& container_folder) {
  refuse_what_needs_java(settings);
  const auto stage = [&](Role role) {
    StageOptions options{.kind = kind_of(role, settings)};
    if (options.kind == StageKind::command)
      options.command = command_options(role, settings, named, container_folder);
    if (options.kind == StageKind::field_selection)
      options.selection = field_selection_options(role, settings);
    return options;
  };
  StreamingOptions options{.mapper = stage(Role::mapper),
                           .has_reduces = settings.get_if_set(conf::map_side.reduces) != 0};
  if (options.has_reduces) {
    options.reducer = stage(Role::reducer);
    options.combiner = stage(Role::combiner);
  }
  return options;
}

FoundFiles files_named_by_commands(const conf::Settings& settings) {
  if (!settings.get(conf::streaming.work_dir).empty()) return {};
  return find_named_files({command_of(Role::mapper, settings), command_of(Role::combiner, settings),
                           command_of(Role::reducer, settings)},
                          shipped_files(settings));
}

Protocol protocol_from(const conf::Settings& settings, const conf::Text& setting) {
  const auto name = conf::lowered(conf::trimmed(settings.get(setting)));
  if (name == "keyonlytext") return Protocol::key_only_text;
  if (name == "rawbytes") return Protocol::raw_bytes;
  return name == "typedbytes" ? Protocol::typed_bytes : Protocol::text;
}

void set_streaming_stage(conf::Settings& settings, Role role, const std::string& word) {
  const auto set = [&](const conf::Text& setting, std::string_view value) {
    settings.set(setting, std::string{value}, fmt::format("-{}", role_name(role)));
  };
  const bool is_file = ::access(word.c_str(), F_OK) == 0 ||
                       std::ranges::count(shipped_files(settings), word, &ShippedFile::name) > 0;
  if (role == Role::reducer && conf::lowered(word) == "aggregate") {
    set(stage_settings(role).java_class, aggregate_reducer);
    set(conf::streaming.combiner_class, aggregate_combiner);
  } else if (!is_file && (built_in_equivalent_of(word) || looks_like_class(word))) {
    set(stage_settings(role).java_class, word);
  } else {
    // Encoded, as in Hadoop, so that a ${...} in the command is not expanded.
    set(stage_settings(role).command, os::url_encoded(word));
  }
}

}  // namespace faro::task_runner
