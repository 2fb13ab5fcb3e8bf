#include <fmt/core.h>

#include "cli/job_command.hpp"
#include "cli/partition_request.hpp"
#include "cli/standalone_task.hpp"
#include "os/buffer.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "storage/attempt_output.hpp"
#include "storage/background_sync.hpp"
#include "storage/committer.hpp"
#include "storage/file_systems.hpp"
#include "storage/writing.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/formats/job_input.hpp"
#include "task_runner/plan/planner.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/reduce_task.hpp"

namespace faro::cli {
namespace {

/// Refuses the partition's part file, whatever its suffix.
void require_no_part(const std::string& output, const std::string& number) {
  for (const os::FolderEntry& entry : os::list_folder(output)) {
    if (entry.name.starts_with("part-") &&
        entry.name.substr(0, entry.name.find('.')).ends_with("-" + number)) {
      throw os::BadSettings(fmt::format("{} already exists. Remove it, or name another folder.",
                                        os::printable(output + "/" + entry.name)));
    }
  }
}

/// The hidden folder in which one partition's files are written, beside those of the others.
os::LockedFolder claim_stage(const std::string& output, std::uint32_t partition,
                             const storage::WriteOptions& writing) {
  const std::string number = fmt::format("{:05}", partition);
  try {
    storage::create_folders(output, writing);
    auto stage = os::LockedFolder::claim(fmt::format("{}/.part-{}.faro-staging", output, number));
    if (!stage) {
      throw os::BadSettings(
          fmt::format("another reduce is writing partition {} of {}", partition, os::printable(output)));
    }
    require_no_part(output, number);
    return std::move(*stage);
  } catch (const os::IoError& error) {
    if (error.code() != std::errc::not_a_directory && error.code() != std::errc::file_exists) throw;
    throw os::BadSettings(error.what());
  }
}

int reduce(Invocation& invocation) {
  const JobDefinition& job = invocation.job(invocation.value("JOB"));
  PartitionRequest request(invocation);
  const task_runner::JobPlan plan = task_runner::plan_job(
      {.job = job,
       .settings = invocation.settings,
       .paths = {.inputs = {}, .output = invocation.value("OUTPUT")},
       .open_input = [](const auto& settings) { return task_runner::local_job_input({}, settings); },
       .machine = os::this_machine(),
       .scope = task_runner::Scope::one_reduce});
  const task_runner::JobRecipe recipe = task_runner::make_recipe(job, plan.tasks, request.spill_key());
  const conf::Settings& settings = plan.tasks.settings;
  const storage::StorageOptions options = storage::storage_options(settings);
  const std::string output = storage::FileSystems(options).disk_path(invocation.value("OUTPUT"));
  const os::Buffer memory(shuffle_memory(settings));

  StandaloneTask task(settings);
  const os::LockedFolder stage = claim_stage(output, request.partition(), options.writing);
  const std::string files_folder = stage.path() + "/files";
  os::make_folder(files_folder);
  storage::AttemptOutput files(files_folder, options.writing);
  const fetcher::ShuffleInput input = request.input();
  const auto create = [&](const std::string& name) { return files.create(name); };
  task_runner::run_reduce_task(
      recipe,
      {.attempt = {.job = input.job, .type = shuffle_protocol::TaskType::reduce, .task = request.partition()},
       .memory = memory.bytes(),
       .scratch = task.scratch(),
       .status = task.status(),
       .input = *plan.input,
       .create_output = create,
       .output_folder = files.folder()},
      input);
  task_runner::finish_helper_processes(files.folder(), recipe.helpers, task.status());
  files.finish();
  storage::BackgroundSync sync(options.writing);
  sync.add_files_in(files.folder());
  sync.wait();
  // Write the counters before the commit, so that a failure to write them leaves no part file.
  report_counters(invocation, task.status().snapshot().counters);
  task.status().keep_alive();
  storage::commit_files(files.folder(), output, options.writing);
  return 0;
}

}  // namespace

Command reduce_command() {
  Command command{
      .name = "reduce",
      .summary = "Run one reduce task of a job, against any shuffle servers.",
      .details =
          "It writes OUTPUT/part-r-NNNNN, whole or not at all. Other partitions may share OUTPUT, so it "
          "refuses only its own part, and writes no _SUCCESS.",
      .parameters = {{.name = "JOB", .help = "The job, as for faro run.", .required = true},
                     {.name = "OUTPUT", .help = "The folder for the part file.", .required = true}},
      .run = reduce};
  for (Parameter& parameter : partition_parameters()) command.parameters.push_back(std::move(parameter));
  command.parameters.push_back(counters_parameter());
  return command;
}

}  // namespace faro::cli
