#include "cli/hadoop/examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "cli/hadoop/environment.hpp"
#include "cli/hadoop/generic_options.hpp"
#include "cli/hadoop/hadoop_log.hpp"
#include "cli/job_arguments.hpp"
#include "cli/job_command.hpp"
#include "conf/secrets.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"

namespace faro::cli {
namespace {

constexpr std::array<std::string_view, 5> examples{"grep", "teragen", "terasort", "teravalidate",
                                                   "wordcount"};

/// The exit codes of Hadoop's examples. Whatever stops a job before it starts is an exception there.
enum ExitCode { done = 0, failed = 1, wrong_usage = 2, not_started = 255 };

/// faro would pick these numbers from the machine, but a script reads the part files that Hadoop would write.
void pick_hadoops_defaults(const std::string& example, conf::Settings& settings) {
  if (example == "teragen") {
    settings.pick(conf::input_output.maps, "2", "faro-hadoop");
  } else {
    settings.pick(conf::map_side.reduces, "1", "faro-hadoop");
  }
  pick_file_system_of_job(settings);
}

int run(const JobDefinition& job, std::span<const std::string> words, conf::Settings& settings) {
  take_generic_options(words, settings);
  pick_hadoops_defaults(job.name, settings);
  JobDefinition::Paths paths;
  try {
    paths = paths_from_words(job, words, settings);
  } catch (const std::invalid_argument& error) {
    fmt::print(stderr, "{0}: {1}\nUsage: {0} [generic options] {2}\n", job.name, error.what(), job.usage);
    return wrong_usage;
  }
  HadoopLog log;
  const task_runner::JobRequest request{
      .job = job, .reference = {.name = job.name}, .settings = settings, .paths = std::move(paths)};
  return run_job_command(request, {}, log) == 0 ? done : failed;
}

}  // namespace

int run_hadoop_example(std::span<const std::string> words, Invocation& invocation) {
  if (words.empty() || std::ranges::count(examples, words.front()) == 0) {
    fmt::print(stderr, "{}\nOf Hadoop's examples, faro has {}.\n",
               words.empty() ? "An example program must be given as the first argument."
                             : fmt::format("Unknown program '{}' chosen.", os::printable(words.front())),
               conf::joined(examples, ", "));
    return not_started;
  }
  try {
    return run(invocation.job(words.front()), words.subspan(1), invocation.settings);
  } catch (const os::Error& error) {
    fmt::print(stderr, "{}: {}\n", words.front(), conf::without_secrets(error.what()));
    return not_started;
  }
}

}  // namespace faro::cli
