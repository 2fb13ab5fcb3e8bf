#include "cli/hadoop/fs/shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/hadoop/fs/verbs.hpp"
#include "cli/hadoop/generic_options.hpp"
#include "conf/secrets.hpp"
#include "conf/table/storage.hpp"

namespace faro::cli {
namespace {

using namespace fs_shell;

constexpr int wrong_usage = 255;
constexpr std::string_view usage_start = "Usage: hadoop fs [generic options]";

struct Verb {
  std::string_view name;
  std::string_view usage;
  void (*run)(Call&);
  /// For an old verb: the switch that it adds to `run`, and what Hadoop's warning advises.
  std::string_view implied_switch = {};
  std::string_view advice = {};
};

constexpr std::string_view get_usage = "[-f] [-p] [-crc] [-ignoreCrc] [-t N] [-q N] SOURCE... [LOCAL]";
constexpr std::string_view put_usage = "[-f] [-p] [-l] [-d] [-t N] [-q N] LOCAL... [TARGET]";

constexpr auto verbs = std::to_array<Verb>({
    {"-appendToFile", "[-n] LOCAL... TARGET", append},
    {"-cat", "[-ignoreCrc] PATH...", concatenate},
    {"-chmod", "[-R] MODE PATH...", change_mode},
    {"-copyFromLocal", put_usage, put},
    {"-copyToLocal", get_usage, get},
    {"-count", "[-q] [-h] [-v] [-t [TYPES]] [-u] [-x] [-e] [-s] PATH...", fs_shell::count},
    {"-cp", "[-f] [-p | -p[topax]] [-d] [-t N] [-q N] SOURCE... TARGET", fs_shell::copy},
    {"-du", "[-s] [-h] [-v] [-x] [PATH...]", disk_usage},
    {"-dus", "[-h] [PATH...]", disk_usage, "-s", "du -s"},
    {"-expunge", "[-immediate] [-fs URI]", expunge},
    {"-find", "[PATH...] [-name GLOB] [-iname GLOB] [-print] [-print0]", fs_shell::find},
    {"-get", get_usage, get},
    {"-getmerge", "[-nl] [-skip-empty-file] SOURCE... LOCAL", get_merged},
    {"-head", "FILE", head},
    {"-ls", "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [PATH...]", list},
    {"-lsr", "[PATH...]", list, "-R", "ls -R"},
    {"-mkdir", "[-p] PATH...", make_folders},
    {"-moveFromLocal", "[-f] [-p] [-l] [-d] LOCAL... [TARGET]", move_from_local},
    {"-mv", "SOURCE... TARGET", fs_shell::move},
    {"-put", put_usage, put},
    {"-rm", "[-f] [-r | -R] [-skipTrash] [-safely] PATH...", fs_shell::remove},
    {"-rmdir", "[--ignore-fail-on-non-empty] FOLDER...", remove_folders},
    {"-rmr", "[-f] [-skipTrash] PATH...", fs_shell::remove, "-r", "-rm -r"},
    {"-setrep", "[-R] [-w] N PATH...", set_replication},
    {"-stat", "[-R] [FORMAT] PATH...", print_status},
    {"-tail", "[-f] [-s MILLISECONDS] FILE", tail},
    {"-test", "-[defrswz] PATH", test},
    {"-text", "[-ignoreCrc] PATH...", decode},
    {"-touch", "[-a] [-m] [-t yyyyMMdd:HHmmss] [-c] PATH...", touch},
    {"-touchz", "PATH...", touch_empty},
});

const Verb* find_verb(std::string_view name) {
  const auto* const verb = std::ranges::find(verbs, name, &Verb::name);
  return verb == verbs.end() ? nullptr : verb;
}

std::string usage_of(const Verb& verb) {
  return fmt::format("{} {} {}\n", usage_start, verb.name, verb.usage);
}

std::string whole_usage() {
  std::string text = fmt::format("{}\n", usage_start);
  for (const Verb& verb : verbs) text += fmt::format("\t[{} {}]\n", verb.name, verb.usage);
  return text + "The generic options are -D KEY=VALUE, -conf FILE and -fs URI.\n";
}

int refuse_verb(const std::string& name) {
  const std::string hint = find_verb("-" + name) != nullptr
                               ? fmt::format("Did you mean -{}?", name)
                               : "faro's stand-in for Hadoop has only the verbs below.";
  fmt::print(stderr, "{}: Unknown command\n{}\n{}", os::printable(name), hint, whole_usage());
  return wrong_usage;
}

int print_help(std::span<const std::string> names) {
  if (names.empty()) fmt::print("{}", whole_usage());
  for (const std::string& name : names) {
    const Verb* const verb = find_verb("-" + name);
    if (verb == nullptr) return refuse_verb("-" + name);
    fmt::print("{}", usage_of(*verb));
  }
  return 0;
}

int run_verb(const Verb& verb, std::vector<std::string> words, const conf::Settings& settings) {
  const std::string last = words.empty() ? "" : words.back();
  if (!verb.implied_switch.empty()) words.emplace(words.begin(), verb.implied_switch);
  Call call(std::string(verb.name.substr(1)), std::move(words), settings);
  if (!verb.advice.empty()) call.warn(fmt::format("DEPRECATED: Please use '{}' instead.", verb.advice));
  try {
    // What fails outside a verb's loop over its sources concerns its destination, which is the last word.
    call.attempt(last, [&] { verb.run(call); });
  } catch (const WrongUsage& error) {
    call.flush();
    fmt::print(stderr, "{}: {}\n{}", verb.name, error.what(), usage_of(verb));
    return wrong_usage;
  }
  call.flush();
  return call.exit_code;
}

}  // namespace

int run_hadoop_fs(std::span<const std::string> words, conf::Settings settings) {
  try {
    take_generic_options(words, settings);
    settings.pick(conf::storage.default_file_system, "hdfs:///", "faro-hadoop");
    if (words.empty()) {
      fmt::print(stderr, "{}", whole_usage());
      return wrong_usage;
    }
    if (words[0] == "-help" || words[0] == "-usage" || words[0] == "--help")
      return print_help(words.subspan(1));
    const Verb* const verb = find_verb(words[0]);
    return verb != nullptr ? run_verb(*verb, {words.begin() + 1, words.end()}, settings)
                           : refuse_verb(words[0]);
  } catch (const os::BadSettings& error) {
    fmt::print(stderr, "fs: {}\n", conf::without_secrets(error.what()));
    return wrong_usage;
  }
}

}  // namespace faro::cli
