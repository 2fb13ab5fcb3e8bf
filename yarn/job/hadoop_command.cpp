#include "yarn/job/hadoop_command.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "conf/table/yarn.hpp"
#include "conf/text.hpp"
#include "os/file.hpp"

namespace faro::yarn {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* const value = ::secure_getenv(name);
  return value != nullptr ? value : "";
}

bool may_run(const fs::path& program) {
  std::error_code missing;
  return fs::is_regular_file(program, missing) && ::access(program.c_str(), X_OK) == 0;
}

/// Finds a copy of the stand-in's script under any name, and a user's own script that calls the stand-in.
bool is_script_for_stand_in(const fs::path& program) {
  if (!may_run(program) || ::access(program.c_str(), R_OK) != 0) return false;
  std::string start(4096, '\0');
  start.resize(os::File::open(program).read_at(0, start));
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  return start.starts_with("#!") &&
         (has("faro\" hadoop ") || has("faro hadoop \"$@\"") || has("faro-hadoop \"$@\""));
}

/// The stand-in may be another installation's, so it is known by its place, its name or its text.
bool is_stand_in(const fs::path& program) {
  std::error_code missing;
  const fs::path target = fs::canonical(program, missing);
  const auto is_its_folder = [](const fs::path& folder) {
    return folder.native().ends_with("/share/faro/hadoop/bin");
  };
  return target.filename() == "faro-hadoop" || target.filename() == "faro" ||
         is_its_folder(target.parent_path()) ||
         is_its_folder(fs::canonical(program.parent_path(), missing)) || is_script_for_stand_in(program);
}

std::optional<std::string> find_along_path(const std::string& name) {
  const std::string search_path = variable("PATH");
  for (const std::string_view folder : conf::split(search_path, ":")) {
    const fs::path program = fs::path(folder.empty() ? "." : folder) / name;
    if (may_run(program) && !is_stand_in(program)) return program;
  }
  return std::nullopt;
}

std::optional<std::string> find_program(const conf::Settings& settings) {
  if (const auto named = settings.get_if_set(conf::yarn.hadoop)) {
    if (named->find('/') == std::string::npos) return find_along_path(*named);
    if (is_stand_in(*named))
      settings.refuse(conf::yarn.hadoop,
                      "that is faro's stand-in. Name the hadoop command of Hadoop's client.");
    return named;
  }
  const std::string home = variable("HADOOP_HOME");
  if (!home.empty() && !is_stand_in(home + "/bin/hadoop")) return home + "/bin/hadoop";
  return find_along_path("hadoop");
}

/// Hadoop's scripts look for their libraries under HADOOP_HOME, HADOOP_MAPRED_HOME and the like.
bool points_at_stand_in(std::string_view entry) {
  const std::size_t equals = entry.find('=');
  const std::string_view name = entry.substr(0, equals);
  return name.starts_with("HADOOP_") && (name.ends_with("_HOME") || name == "HADOOP_PREFIX") &&
         is_stand_in(fs::path(entry.substr(equals + 1)) / "bin/hadoop");
}

}  // namespace

std::optional<HadoopCommand> find_hadoop_command(const conf::Settings& settings) {
  std::optional<std::string> program = find_program(settings);
  if (!program) return std::nullopt;
  HadoopCommand command{.program = std::move(*program), .environment = {}};
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (!points_at_stand_in(*entry)) command.environment.emplace_back(*entry);
  }
  return command;
}

}  // namespace faro::yarn
