#include "yarn/job/hadoop_command.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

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

std::optional<std::string> find_along_path(const std::string& name) {
  const std::string search_path = variable("PATH");
  for (const std::string_view folder : conf::split(search_path, ":")) {
    const fs::path program = fs::path(folder.empty() ? "." : folder) / name;
    if (may_run(program) && !is_stand_in(program)) return program.string();
  }
  return std::nullopt;
}

std::optional<std::string> find_program(const std::optional<std::string>& named) {
  if (named) return named->find('/') == std::string::npos ? find_along_path(*named) : named;
  const std::string home = variable("HADOOP_HOME");
  if (!home.empty() && !is_stand_in(home + "/bin/hadoop")) return home + "/bin/hadoop";
  return find_along_path("hadoop");
}

/// Hadoop's scripts look for their site files in HADOOP_CONF_DIR, and for their libraries under HADOOP_HOME,
/// HADOOP_MAPRED_HOME and the like.
bool points_at_stand_in(std::string_view entry) {
  const std::size_t equals = entry.find('=');
  const std::string_view name = entry.substr(0, equals);
  const fs::path folder = entry.substr(equals + 1);
  std::error_code missing;
  if (name == "HADOOP_CONF_DIR" || name == "YARN_CONF_DIR")
    return fs::canonical(folder, missing).native().ends_with("/share/faro/hadoop/etc/hadoop");
  return name.starts_with("HADOOP_") && (name.ends_with("_HOME") || name == "HADOOP_PREFIX") &&
         is_stand_in(folder / "bin/hadoop");
}

}  // namespace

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

std::optional<HadoopCommand> find_hadoop_command(const std::optional<std::string>& named) {
  std::optional<std::string> program = find_program(named);
  if (!program) return std::nullopt;
  HadoopCommand command{.program = std::move(*program), .environment = {}};
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (!points_at_stand_in(*entry)) command.environment.emplace_back(*entry);
  }
  return command;
}

}  // namespace faro::yarn
