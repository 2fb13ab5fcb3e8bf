#include <fmt/core.h>

#include <numeric>

#include "cli/job_command.hpp"
#include "cli/partition_request.hpp"
#include "cli/replay/partition_printing.hpp"
#include "cli/replay/replay_server.hpp"
#include "cli/replay/replayed_job.hpp"
#include "cli/spill_key.hpp"
#include "conf/text.hpp"
#include "os/buffer.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "storage/attempt_output.hpp"
#include "storage/background_sync.hpp"
#include "storage/committer.hpp"
#include "storage/file_systems.hpp"
#include "task_runner/chain/skipped_records.hpp"
#include "task_runner/local/job_folders.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/local/local_output_files.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/reduce_task.hpp"
#include "task_runner/task/side_files.hpp"

namespace faro::cli {
namespace {

/// Runs reduces in this process, one after another, and publishes their files together.
class Reduces {
 public:
  Reduces(const task_runner::JobPlan& plan, const task_runner::JobRecipe& recipe, const std::string& output,
          StandaloneTask& task)
      : plan_(plan),
        recipe_(recipe),
        task_(task),
        options_(task_runner::local_options(plan)),
        memory_(shuffle_memory(plan.tasks.settings)),
        logs_(options_.log_root),
        stage_(output, options_.stage),
        result_(stage_.folder() + "/result") {
    os::make_folder(result_);
  }

  ~Reduces() {
    if (const std::string logs = logs_.keep(); !logs.empty())
      static_cast<void>(std::fputs(("Logs: " + os::printable(logs) + "\n").c_str(), stderr));
  }

  void run(std::uint32_t partition, const fetcher::ShuffleInput& input) {
    const shuffle_protocol::TaskAttemptId id{
        .job = input.job, .type = shuffle_protocol::TaskType::reduce, .task = partition};
    const task_runner::JobFolders folders{
        .scratch = task_.scratch().folders(), .staging = stage_.folder(), .logs = logs_.folder()};
    os::ScratchSpace scratch(folders.scratch_of(id));
    for (const std::string& folder : scratch.folders()) os::make_folder(folder);
    scratch.watch_writes([&](std::uint64_t bytes) { task_.scratch().count_written(bytes); });
    task_runner::make_attempt_folder(folders.output_of(id));
    storage::AttemptOutput files(folders.output_of(id), options_.stage.writing);
    task_runner::run_reduce_task(
        recipe_,
        {.attempt = id,
         .memory = memory_.bytes(),
         .scratch = scratch,
         .status = task_.status(),
         .input = *plan_.input,
         .create_output = [&](const std::string& name) { return files.create(name); },
         .output_folder = files.folder(),
         .log_folder = folders.logs_of(id)},
        input);
    task_runner::finish_helper_processes(files.folder(), recipe_.helpers, task_.status());
    task_runner::copy_linked_scratch(files.folder(), folders.scratch);
    files.finish();
    sync_.add_files_in(files.folder());
    for (const std::string& name : storage::commit_files(files.folder(), result_)) {
      os::log(os::LogLevel::warning,
              fmt::format("reduce {} replaced the output file {}, which was already committed", partition,
                          os::printable(name)));
    }
    folders.discard(id);
  }

  /// Checks and reports what the reduces have skipped together, as a job's driver does.
  void gather_skipped(const std::string& output) {
    task_runner::LocalOutputFiles files(storage::storage_options(plan_.tasks.settings));
    task_runner::JobResult result;
    result.counters = task_.status().snapshot().counters;
    task_runner::SkippedRecords().gather(plan_, {result_, output}, files, result);
    for (const std::string& warning : result.warnings) os::log(os::LogLevel::warning, warning);
  }

  void publish() {
    sync_.wait();
    stage_.publish(result_);
  }

 private:
  const task_runner::JobPlan& plan_;
  const task_runner::JobRecipe& recipe_;
  StandaloneTask& task_;
  task_runner::LocalOptions options_;
  os::Buffer memory_;
  task_runner::JobLogs logs_;
  storage::OutputStage stage_;
  std::string result_;
  storage::BackgroundSync sync_{options_.stage.writing};
};

std::vector<std::uint32_t> partitions_to_reduce(const Invocation& invocation, const ReplaySource& source) {
  if (invocation.has("--partition")) return {named_partition(invocation, source)};
  std::vector<std::uint32_t> all(source.partitions.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void reduce_partitions(const Invocation& invocation, const ReplaySource& source) {
  const std::vector<std::uint32_t> partitions = partitions_to_reduce(invocation, source);
  const task_runner::JobPlan plan = plan_replayed_reduces(invocation, source);
  task_runner::JobRecipe recipe = task_runner::make_recipe(plan.job, plan.tasks, source.spill_key);
  recipe.skip.is_standalone = invocation.has("--partition");
  const conf::Settings& settings = plan.tasks.settings;
  const std::string output =
      storage::FileSystems(storage::storage_options(settings)).disk_path(invocation.value("--output"));
  storage::require_absent(output);

  StandaloneTask task(settings);
  const ReplayServer server(source.outputs, partitions, recipe.sort, settings, task);
  Reduces reduces(plan, recipe, output, task);
  for (const std::uint32_t partition : partitions) {
    try {
      server.feed([&](const fetcher::ShuffleInput& input) { reduces.run(partition, input); });
    } catch (const os::BadSettings&) {
      throw;
    } catch (const std::exception& error) {
      task.status().keep_alive();  // After a signal, report that and not the reducer's death.
      throw os::Error(fmt::format("reduce {} failed\n  {}", partition, error.what()));
    }
  }
  reduces.gather_skipped(output);
  // Write the counters before the commit, so that a failure to write them leaves no output.
  report_counters(invocation, task.status().snapshot().counters);
  task.status().keep_alive();
  reduces.publish();
}

void check_usage(const Invocation& invocation) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw os::BadSettings(fmt::format("{}\n  See faro replay --help.", rule));
  };
  const bool reduces = invocation.has("--output");
  require(reduces || !invocation.has("--reducer"), "--reducer needs --output, the folder for its part files");
  require(reduces || invocation.has("--partition"),
          "give --partition N to print a reducer's input, or --output OUT to reduce it");
  require(!invocation.has("--reducer") || !invocation.has("--job"), "give --reducer or --job, not both");
  require(!reduces || !invocation.has("--format"),
          "--format is for printing, and the job's settings decide the format of --output");
  require(invocation.value("--output") != "-", "--output is a folder. For one that is named -, write ./-");
  // An unset shell variable gives an empty word.
  for (const char* const option : {"--output", "--reducer"}) {
    require(!invocation.has(option) || !conf::trimmed(invocation.value(option)).empty(),
            fmt::format("{} is empty", option));
  }
}

int replay(Invocation& invocation) {
  check_usage(invocation);
  const ReplaySource source = open_replay_source(invocation, invocation.value("FOLDER"));
  if (invocation.has("--output")) {
    reduce_partitions(invocation, source);
  } else {
    print_merged_partition(invocation, source);
  }
  return 0;
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .summary = "Print or reduce the partitions of a recorded shuffle.",
      .details =
          "It serves the map outputs, and fetches and merges them as a reduce does. A missing map, damage or "
          "keys that are out of order are errors, and then nothing is printed or written. A recording says "
          "how to read it. For a bare copy, give the job's settings with -D or with --conf job.xml.",
      .parameters = {{.name = "FOLDER",
                      .help = "What faro.record.dir kept, or a copy of one job's map outputs in any layout.",
                      .required = true},
                     {.name = "--partition",
                      .value_name = "N",
                      .help =
                          "Prints what this reducer was fed. With --output, reduces only this partition."},
                     format_parameter(),
                     {.name = "--output",
                      .value_name = "OUT",
                      .help = "Reduces every partition into this folder, which must not exist."},
                     {.name = "--reducer", .value_name = "COMMAND", .help = "The reducer, as in Streaming."},
                     {.name = "--files",
                      .value_name = "A,B#NAME",
                      .help = "Files to put in that command's folder.",
                      .repeatable = true},
                     {.name = "--cmdenv",
                      .value_name = "NAME=VALUE",
                      .help = "A variable for that command.",
                      .repeatable = true},
                     {.name = "--job",
                      .value_name = "NAME",
                      .help = "The job whose reducer, types and order to use, as for faro run."},
                     spill_key_parameter(),
                     counters_parameter()},
      .run = replay};
}

}  // namespace faro::cli
