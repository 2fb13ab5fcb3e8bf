#include "cli/streaming_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/help.hpp"
#include "cli/job_command.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"

namespace faro::cli {
namespace {

Parameter once(std::string name, std::string value_name, std::string help) {
  return {.name = std::move(name), .value_name = std::move(value_name), .help = std::move(help)};
}

Parameter repeated(std::string name, std::string value_name, std::string help) {
  auto parameter = once(std::move(name), std::move(value_name), std::move(help));
  parameter.repeatable = true;
  return parameter;
}

Parameter required(Parameter parameter) {
  parameter.required = true;
  return parameter;
}

std::vector<Parameter> streaming_parameters() {
  return {
      required(
          repeated("-input", "PATH...", "Files, folders, globs, pipes or comma lists of them. - is stdin.")),
      required(once("-output", "DIR",
                    "The folder for part-NNNNN and _SUCCESS, which must not exist. - is stdout.")),
      once("-mapper", "CMD", "A command, which gets no shell. Without one, records pass unchanged."),
      once("-combiner", "CMD", "A command that shrinks sorted map output. It may run any number of times."),
      once("-reducer", "CMD", "A command, aggregate, or NONE for a job of maps alone."),
      once("-numReduceTasks", "N", "The number of reduces and of part files. The default is 1."),
      once("--parallel", "",
           "Use every core: several reduces, several mappers for a large gzip file, and one for many small "
           "files."),
      once("--sort-values", "",
           "Give each key's values in byte order, so that every run reduces the same lines."),
      repeated("-files", "A,B#NAME", "Files to put in each task's folder."),
      repeated("-archives", "A,B#NAME", "Zip, jar or tar files to unpack there."),
      repeated("-cmdenv", "NAME=VALUE", "A variable for the commands."),
      once("-inputformat", "CLASS", "The default is TextInputFormat."),
      once("-outputformat", "CLASS", "The default is TextOutputFormat."),
      once("-partitioner", "CLASS", "The default is HashPartitioner."),
      once("-inputreader", "CLASS,K=V", "As in StreamXmlRecordReader,begin=<page>,end=</page>."),
      once("-io", "ID", "How records cross the pipes: text, keyonlytext, rawbytes or typedbytes."),
      once("-lazyOutput", "", "Write no part file that would be empty."),
      repeated("-conf", "FILE", "As --conf."),
      once("-fs", "URI", "Sets fs.defaultFS."),
      once("-jt", "HOST:PORT", "Run on this YARN ResourceManager, or on this machine for local."),
      once("-tokenCacheFile", "FILE", "Sets mapreduce.job.credentials.binary."),
      once("-verbose", "", "Print the settings that were given."),
      overwrite_parameter(),
      quiet_parameter(),
      counters_parameter(),
      report_parameter(),
      repeated("-file", "FILE...", "An old form of -files."),
      repeated("-cacheFile", "URI#NAME...", "An old form of -files."),
      repeated("-cacheArchive", "URI#NAME...", "An old form of -archives."),
      repeated("-jobconf", "KEY=VALUE", "An old form of -D."),
      once("-dfs", "URI", "An old form of -fs."),
      repeated("-additionalconfspec", "FILE", "An old form of -conf."),
      repeated("-libjars", "A,B", "Has no effect: faro runs no Java."),
      once("-mapdebug", "SCRIPT", "Has no effect, as on YARN."),
      once("-reducedebug", "SCRIPT", "Has no effect, as on YARN."),
      once("-background", "", "Has no effect: faro waits for the job."),
      once("-debug", "", "Has no effect: there is no job jar to keep."),
      once("-info", "", "As --help."),
  };
}

[[noreturn]] void refuse_usage(std::string_view cause) {
  throw os::BadSettings(fmt::format("{}\n  See faro streaming --help.", cause));
}

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

const Parameter& find_option(const std::vector<Parameter>& parameters, std::string_view word) {
  if (!word.starts_with('-')) {
    refuse_usage(
        fmt::format("unexpected argument '{}'\n  A command of several words goes in quotes, as in "
                    "-mapper 'python3 map.py'.",
                    os::printable(word)));
  }
  const auto wanted = word == "-h" ? "help" : conf::lowered(without_dashes(word));
  const auto found = std::ranges::find_if(parameters, [&](const Parameter& option) {
    return conf::lowered(without_dashes(option.name)) == wanted;
  });
  if (found == parameters.end()) refuse_usage("unknown option " + os::printable(word));
  return *found;
}

/// The option and the value in -Dkey=value or --name=value.
std::pair<std::string, std::optional<std::string>> cut_attached_value(const std::string& word) {
  if (word.starts_with("-D") && word.size() > 2) return {"-D", word.substr(2)};
  const auto equals = word.find('=');
  if (!word.starts_with('-') || equals == std::string::npos) return {word, std::nullopt};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

}  // namespace

Command streaming_definition() {
  return {
      .name = "streaming",
      .summary = "Run commands as mapper and reducer, with Hadoop Streaming's options.",
      .details =
          "For example:\n"
          "  faro streaming -files map.py,sum.py -input logs -output counts -mapper map.py -reducer sum.py",
      .parameters = streaming_parameters(),
      .parses_own_words = true};
}

void parse_streaming_words(std::span<const std::string> words, Invocation& invocation) {
  const auto parameters = all_parameters(streaming_definition());
  for (auto word = words.begin(); word != words.end();) {
    const auto [name, attached] = cut_attached_value(*word++);
    const auto& option = find_option(parameters, name);
    auto& values = invocation.given[option.name];
    if (option.value_name.empty()) {
      if (attached) refuse_usage(option.name + " takes no value");
      continue;
    }
    if (!attached && word == words.end()) refuse_usage(option.name + " needs a value");
    values.push_back(attached ? *attached : *word++);
    if (!option.repeatable && values.back() != values.front()) refuse_usage(option.name + " is given twice");
    while (option.value_name.ends_with("...") && word != words.end() &&
           (*word == "-" || !word->starts_with('-'))) {
      values.push_back(*word++);
    }
  }
  if (wants_streaming_help(invocation)) return;
  for (const auto& option : parameters) {
    if (option.required && !invocation.has(option.name)) refuse_usage(option.name + " is required");
  }
}

bool wants_streaming_help(const Invocation& invocation) {
  return invocation.has("--help") || invocation.has("-info");
}

}  // namespace faro::cli
