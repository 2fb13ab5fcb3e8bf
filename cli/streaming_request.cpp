#include "cli/streaming_request.hpp"

#include <fmt/core.h>

#include <array>

#include "conf/secrets.hpp"
#include "conf/site_values.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/storage.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/yarn.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "task_runner/shipping/remote_files.hpp"
#include "task_runner/shipping/shipped_files.hpp"
#include "task_runner/streaming/streaming_options.hpp"

namespace faro::cli {
namespace {

using task_runner::Role;

constexpr std::array protocol_settings{conf::streaming.map_input, conf::streaming.map_output,
                                       conf::streaming.reduce_input, conf::streaming.reduce_output};

/// Turns the options of one command line into settings.
class Translation {
 public:
  explicit Translation(const Invocation& invocation)
      : invocation_(invocation), settings_(invocation.settings) {}

  conf::Settings settings() && {
    read_generic_options();
    copy("-numReduceTasks", conf::map_side.reduces);
    copy("-inputformat", conf::input_output.input_format);
    copy("-outputformat", conf::input_output.output_format);
    copy("-partitioner", conf::formats.mapred_partitioner);
    copy("-output", conf::streaming.output_dir);
    for (const conf::Text& setting : protocol_settings) copy("-io", setting);
    if (invocation_.has("-lazyOutput")) set(conf::map_side.lazy_output, "true", "-lazyOutput");
    if (invocation_.has("--parallel")) set(conf::streaming.parallel, "true", "--parallel");
    if (invocation_.has("--sort-values")) set(conf::streaming.sort_values, "true", "--sort-values");
    set(conf::streaming.input_dirs, conf::joined(invocation_.values("-input"), ","), "-input");
    for (const auto* const option : {"-files", "-file", "-cacheFile"})
      add_files(option, conf::streaming.files);
    for (const auto* const option : {"-archives", "-cacheArchive"})
      add_files(option, conf::streaming.archives);
    read_variables();
    read_input_reader();
    for (const Role role : {Role::mapper, Role::combiner, Role::reducer}) read_stage(role);
    return std::move(settings_);
  }

 private:
  void set(const conf::Setting& setting, std::string_view value, std::string_view option) {
    settings_.set(setting, std::string{value}, std::string{option});
  }

  void copy(std::string_view option, const conf::Setting& setting) {
    if (invocation_.has(option)) set(setting, invocation_.value(option), option);
  }

  /// For a key that may be outside the table.
  void set_key(std::string key, std::string value, std::string option) {
    settings_.set({.key = std::move(key), .value = std::move(value), .source = std::move(option)});
  }

  /// Adds an option's values to a list that may have items already.
  void add(std::string_view option, std::vector<std::string> items, const conf::Setting& setting,
           std::string_view separator) {
    if (items.empty()) return;
    if (settings_.is_set(setting)) items.insert(items.begin(), settings_.unparsed(setting));
    set(setting, conf::joined(items, separator), option);
  }

  void add_files(std::string_view option, const conf::Setting& setting) {
    std::vector<std::string> items;
    for (const auto& list : invocation_.values(option)) {
      for (const auto item : conf::split(list, ",")) items.push_back(task_runner::keeping_own_name(item));
    }
    add(option, std::move(items), setting, ",");
  }

  void read_generic_options() {
    for (const auto* const option : {"-conf", "-additionalconfspec"}) {
      for (const auto& file : invocation_.values(option)) settings_.load(file);
    }
    for (const auto* const option : {"-fs", "-dfs"}) copy(option, conf::storage.default_file_system);
    if (invocation_.has("-tokenCacheFile"))
      set_key("mapreduce.job.credentials.binary", invocation_.value("-tokenCacheFile"), "-tokenCacheFile");
    if (invocation_.has("-jt")) {
      const bool is_local = conf::lowered(invocation_.value("-jt")) == "local";
      set(conf::yarn.framework, is_local ? "local" : "yarn", "-jt");
      if (!is_local) set_key("yarn.resourcemanager.address", invocation_.value("-jt"), "-jt");
    }
    for (const auto* const option : {"-D", "-jobconf"}) {
      for (const auto& assignment : invocation_.values(option)) settings_.define(assignment);
    }
  }

  void read_variables() {
    for (const auto& variable : invocation_.values("-cmdenv")) {
      if (variable.find('=') == std::string::npos || variable.starts_with('=')) {
        throw os::BadSettings(fmt::format("-cmdenv takes NAME=VALUE, not '{}'", os::printable(variable)));
      }
    }
    add("-cmdenv", invocation_.values("-cmdenv"), conf::streaming.added_variables, " ");
  }

  void read_input_reader() {
    if (!invocation_.has("-inputreader")) return;
    const auto spec = invocation_.value("-inputreader");
    set(conf::input_output.input_format, "org.apache.hadoop.streaming.StreamInputFormat", "-inputreader");
    auto end = spec.find(',');
    set(conf::input_output.record_reader, spec.substr(0, end), "-inputreader");
    while (end != std::string::npos) {
      const auto start = end + 1;
      end = spec.find(',', start);
      const auto item = spec.substr(start, end - start);
      const auto equals = item.find('=');
      set_key("stream.recordreader." + item.substr(0, equals),
              equals == std::string::npos ? "" : item.substr(equals + 1), "-inputreader");
    }
  }

  void read_stage(Role role) {
    const auto option = fmt::format("-{}", role_name(role));
    if (!invocation_.has(option)) return;
    auto word = invocation_.value(option);
    // An unset shell variable gives an empty word.
    if (role != Role::mapper && conf::trimmed(word).empty()) return;
    if (role == Role::reducer && word == "NONE") return set(conf::map_side.reduces, "0", "-reducer NONE");
    // -file ships a program into the task's folder, so drop the folder from the command's path to it.
    const auto program = word.substr(0, word.find(' '));
    if (std::ranges::count(invocation_.values("-file"), program) > 0) word.erase(0, program.rfind('/') + 1);
    task_runner::set_streaming_stage(settings_, role, word);
  }

  const Invocation& invocation_;
  conf::Settings settings_;
};

void warn_of_unknown_protocols(const conf::Settings& settings) {
  for (const conf::Text& setting : protocol_settings) {
    const auto name = conf::lowered(conf::trimmed(settings.get(setting)));
    if (name != "text" && task_runner::protocol_from(settings, setting) == task_runner::Protocol::text) {
      os::log(os::LogLevel::warning, fmt::format("{}={} is unknown, so it means text, as in Hadoop",
                                                 setting.name, os::printable(name)));
    }
  }
}

}  // namespace

task_runner::JobRequest streaming_request(const Invocation& invocation) {
  auto settings = Translation{invocation}.settings();
  conf::finish_loading(settings);
  warn_of_unknown_protocols(settings);
  auto [named, named_inputs] = task_runner::files_named_by_commands(settings);
  if (invocation.has("-verbose")) {
    for (const auto& entry : settings.entries()) {
      fmt::print(stderr, "STREAM: {}={}\n", os::printable(entry.key),
                 os::printable(conf::shown_in_message(entry.key, entry.value)));
    }
  }
  auto job = task_runner::streaming_job(task_runner::streaming_options(settings, named));
  return {.job = std::move(job),
          .reference = {.is_streaming = true, .named_files = std::move(named)},
          .settings = std::move(settings),
          .paths = {.inputs = invocation.values("-input"), .output = invocation.value("-output")},
          .overwrites = invocation.has("--overwrite"),
          .named_inputs = std::move(named_inputs)};
}

void require_shipped_files(const conf::Settings& settings) {
  if (conf::lowered(conf::trimmed(settings.unparsed(conf::yarn.framework))) == "yarn") {
    return task_runner::check_local_archives(task_runner::shipped_files(settings));
  }
  const task_runner::ShippingOptions shipping = task_runner::shipping_options(settings);
  // The job itself looks for remote files, once it has started Hadoop's client.
  for (const auto& file : shipping.files)
    if (!task_runner::is_remote(file, shipping)) task_runner::local_source(file, shipping);
}

}  // namespace faro::cli
