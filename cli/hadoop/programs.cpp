#include "cli/hadoop/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/hadoop/environment.hpp"
#include "cli/hadoop/examples.hpp"
#include "cli/hadoop/fs/shell.hpp"
#include "cli/hadoop/generic_options.hpp"
#include "cli/hadoop/jar.hpp"
#include "conf/secrets.hpp"
#include "conf/table/storage.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "storage/path.hpp"

namespace faro::cli {
namespace {

using Words = std::span<const std::string>;

/// The release that the interop tests compare faro with. The build reads it here, to name the jars.
constexpr std::string_view hadoop_version = "3.4.2";

constexpr int wrong_usage = 255;

int print_version(Words /*words*/, Invocation& /*invocation*/) {
  fmt::print("Hadoop {}\nThis is faro {}, which takes Hadoop Streaming's commands.\n", hadoop_version,
             FARO_VERSION);
  return 0;
}

int run_fs(Words words, Invocation& invocation) { return run_hadoop_fs(words, invocation.settings); }

/// Only the jar's name counts, so a script may name one that this machine lacks.
int run_jar(Words words, Invocation& invocation) {
  if (words.empty()) {
    fmt::print(stderr, "Usage: hadoop jar JAR [WORD...]\n");
    return wrong_usage;
  }
  const std::string name = storage::name_of(words.front());
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (has("streaming")) return run_hadoop_streaming(words.subspan(1), invocation);
  if (has("hadoop") && has("examples")) return run_hadoop_example(words.subspan(1), invocation);
  throw os::BadSettings(fmt::format(
      "faro's stand-in runs no Java, so it cannot run '{}'\n  It stands in for Streaming's jar and "
      "the examples' jar.",
      os::printable(name)));
}

/// A folder is never in safe mode, so all that a script can do about it succeeds, except entering it.
int run_admin(Words words, Invocation& invocation) {
  take_generic_options(words, invocation.settings);
  if (words.size() == 2 && words[0] == "-safemode" &&
      std::ranges::count(conf::split("get wait leave forceexit", " "), conf::lowered(words[1])) > 0) {
    fmt::print("Safe mode is OFF\n");
    return 0;
  }
  fmt::print(stderr,
             "dfsadmin {}: Unknown command\nfaro's stand-in for Hadoop has only: dfsadmin -safemode "
             "get|wait|leave\n",
             os::printable(conf::joined(words, " ")));
  return wrong_usage;
}

int print_setting(Words words, Invocation& invocation) {
  conf::Settings& settings = invocation.settings;
  take_generic_options(words, settings);
  if (words.size() != 2 || conf::lowered(words[0]) != "-confkey") {
    fmt::print(stderr,
               "getconf {}: Unknown command\nfaro's stand-in for Hadoop has only: getconf -confKey KEY\n",
               os::printable(conf::joined(words, " ")));
    return wrong_usage;
  }
  // Scripts put a path after this value, so it needs a host and no slash.
  settings.pick(conf::storage.default_file_system, "hdfs://localhost", "faro-hadoop");
  // These are what -ls and -stat show.
  settings.pick_key("dfs.replication", "1", "faro-hadoop");
  settings.pick_key("dfs.blocksize", std::to_string(hdfs_block_size), "faro-hadoop");
  const std::optional<std::string> value = settings.find(words[1]);
  if (!value) {
    fmt::print(stderr, "Configuration {} is missing.\n", os::printable(words[1]));
    return wrong_usage;
  }
  fmt::print("{}\n", conf::shown_in_message(words[1], *value));
  return 0;
}

struct Subcommand {
  std::string_view name;
  /// The programs that have it.
  std::string_view programs;
  std::string_view summary;
  int (*run)(Words, Invocation&);

  [[nodiscard]] bool belongs_to(std::string_view program) const {
    return std::ranges::count(conf::split(programs, " "), program) > 0;
  }
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"fs", "hadoop", "Works with the files of the HDFS folder. See fs -help.", run_fs},
    {"dfs", "hadoop hdfs", "Works with the files of the HDFS folder. See dfs -help.", run_fs},
    {"jar", "hadoop yarn", "Runs Streaming's jar, or wordcount, grep and tera* of the examples' jar.",
     run_jar},
    {"streaming", "mapred", "Runs a Streaming job. See streaming -help.", run_hadoop_streaming},
    {"dfsadmin", "hadoop hdfs", "Has -safemode get, wait and leave.", run_admin},
    {"getconf", "hdfs", "Prints the setting that -confKey KEY names.", print_setting},
    {"version", "hadoop hdfs mapred yarn", "Prints the release of Hadoop that faro follows.", print_version},
});

std::string usage_of(std::string_view program) {
  std::string text = fmt::format(
      "Usage: {} [--config FOLDER] [--loglevel LEVEL] SUBCOMMAND [WORD...]\n\n"
      "This is faro's stand-in for Hadoop. The folder $FARO_HDFS_ROOT takes the place of HDFS. By default it "
      "is\n"
      "~/.local/share/faro/hdfs. A path with no scheme is there, and a local one needs file: in front.\n\n",
      program);
  for (const Subcommand& subcommand : subcommands) {
    if (subcommand.belongs_to(program))
      text += fmt::format("  {:11}{}\n", subcommand.name, subcommand.summary);
  }
  return text;
}

}  // namespace

int run_hadoop_program(std::string_view program, Words words, Invocation& invocation) {
  try {
    take_shell_options(words);
    const std::string name = words.empty() ? "" : words.front();
    if (name == "--help" || name == "-help" || name == "-h" || name == "help") {
      fmt::print("{}", usage_of(program));
      return 0;
    }
    const auto* const subcommand = std::ranges::find(subcommands, name, &Subcommand::name);
    if (subcommand == subcommands.end() || !subcommand->belongs_to(program)) {
      if (!name.empty())
        fmt::print(stderr, "ERROR: faro's stand-in has no `{} {}`.\n", program, os::printable(name));
      fmt::print(stderr, "{}", usage_of(program));
      return 1;
    }
    if (name != "version") load_hadoop_environment(invocation.settings);
    return subcommand->run(words.subspan(1), invocation);
  } catch (const os::BadSettings& error) {
    fmt::print(stderr, "ERROR: {}\n", conf::without_secrets(error.what()));
    return 1;
  }
}

}  // namespace faro::cli
