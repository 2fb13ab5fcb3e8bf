#include "task_runner/streaming/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "conf/table/task.hpp"
#include "conf/text.hpp"
#include "task_runner/task/task_variables.hpp"

namespace faro::task_runner {
namespace {

/// Linux starts no program that has a longer entry in its environment.
constexpr std::size_t longest_entry = (std::size_t{128} << 10) - 2;

bool is_name_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

std::string variable_name(std::string_view key) {
  std::string name;
  for (const char byte : key) {
    if (starts_character(byte)) name += is_name_byte(byte) ? byte : '_';
  }
  return name;
}

void keep_characters(std::string& text, std::int64_t count) {
  const auto is_too_many = [&](char byte) { return starts_character(byte) && count-- == 0; };
  text.erase(std::find_if(text.begin(), text.end(), is_too_many), text.end());
}

/// Hadoop cuts the list at every space, and so loses the rest of a value that has one. Here a space ends a
/// value only before another NAME=.
CommandEnvironment::Variables parse_added(std::string_view list) {
  CommandEnvironment::Variables added;
  std::string* value = nullptr;
  for (std::size_t at = 0; at <= list.size();) {
    const auto word = list.substr(at, list.find(' ', at) - at);
    at += word.size() + 1;
    const auto name = word.substr(0, word.find('='));
    const bool is_name =
        !name.empty() && is_name_byte(name.front()) &&
        std::ranges::all_of(name, [](char byte) { return is_name_byte(byte) || byte == '.' || byte == '-'; });
    if (is_name && name.size() < word.size()) {
      value = &(added[std::string{name}] = word.substr(name.size() + 1));
    } else if (value != nullptr) {
      value->append(" ").append(word);
    }
  }
  return added;
}

/// A job that is started by a mapper inherits the description of that mapper's input. A map that has no such
/// description of its own must not show that one.
void forget_input(CommandEnvironment::Variables& variables) {
  for (const conf::Text& setting : {conf::task.input_file, conf::task.input_start, conf::task.input_length}) {
    variables.erase(variable_name(setting.name));
    variables.erase(variable_name(setting.aliases));
  }
}

}  // namespace

CommandEnvironment::CommandEnvironment(EnvironmentOptions options)
    : options_(std::move(options)), added_(parse_added(options_.added)) {
  added_.try_emplace("HADOOP_ROOT_LOGGER");
}

void CommandEnvironment::export_setting(const Configuration& task, const ExportedSetting& setting,
                                        Variables& variables) const {
  auto value = task.find(setting.key);
  if (!value) return;
  if (options_.most_characters >= 0) keep_characters(*value, options_.most_characters);
  auto names = conf::split(setting.aliases, " ");
  names.push_back(setting.key);
  for (const auto name : names) {
    if (name.size() + value->size() <= longest_entry) variables[variable_name(name)] = *value;
  }
}

CommandEnvironment::Variables CommandEnvironment::for_task(const Configuration& task,
                                                           const std::string& temporary_folder,
                                                           const std::string& work_folder) const {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  const bool is_map = task.flag(conf::task.is_map.name, true);
  if (is_map) forget_input(variables);
  const VariableOptions& for_kind = options_.task_variables.of(is_map);
  for (const auto& [name, value] : task_variables(for_kind, work_folder)) variables[name] = value;
  for (const auto& setting : options_.exported) export_setting(task, setting, variables);
  variables["TMPDIR"] = temporary_folder;
  for (const auto& [name, value] : added_) variables[name] = value;
  return variables;
}

}  // namespace faro::task_runner
