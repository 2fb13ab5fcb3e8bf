#include "yarn/job/cluster_task.hpp"

#include <filesystem>

#include "conf/secrets.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/task.hpp"
#include "conf/text.hpp"
#include "os/folder.hpp"
#include "os/process/process_tree.hpp"
#include "task_runner/chain/outcome.hpp"
#include "task_runner/formats/job_input.hpp"
#include "task_runner/plan/picks.hpp"
#include "task_runner/plan/serialization.hpp"
#include "task_runner/task/disk_limits.hpp"
#include "task_runner/task/full_disk.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/map_task.hpp"
#include "task_runner/task/reduce_task.hpp"
#include "yarn/job/pipe_host.hpp"
#include "yarn/job/relayed_files.hpp"
#include "yarn/relay/hosted_attempt.hpp"

namespace faro::yarn {
namespace {

namespace fs = std::filesystem;
using task_runner::AttemptEnd;

constexpr std::size_t mib = std::size_t{1} << 20;

/// Where a job's own code puts files that are to be committed with its part.
constexpr std::string_view side_files = "faro-output";

/// The sort or shuffle buffer. The rest of the budget is for the job's own code, or its scripts.
std::size_t pool_size(const JobDefinition& job, std::size_t budget) {
  return (job.rules.runs_commands ? budget / 2 : budget / 4 * 3) / mib * mib;
}

/// Adds the settings that only the node knows.
void localise(task_runner::TaskPlan& plan, Host& host, const AttemptFacts& facts, std::size_t pool) {
  conf::Settings& settings = plan.settings;
  plan.picks.sort_buffer_mib = task_runner::pick_sort_buffer_mib(pool);
  take_settings(host, "ssl.client.", settings);
  take_settings(host, conf::task.job_local_dir.name, settings);
  pick_cluster_defaults(settings);
  settings.pick(conf::jobs.local_dirs, conf::joined(facts.scratch_folders, ","));
}

/// One folder of the attempt's own on each disk.
std::vector<std::string> make_scratch(const AttemptFacts& facts, const shuffle_protocol::TaskAttemptId& id) {
  std::vector<std::string> folders;
  for (const std::string& disk : facts.scratch_folders)
    os::make_directories(folders.emplace_back(disk + "/" + id.to_string()));
  return folders;
}

void upload(Host& host, const fs::path& folder) {
  std::string block(mib, '\0');
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    os::File file = os::File::open(entry.path());
    const auto out = RelayedFileSystem(host).create(entry.path().lexically_relative(folder));
    while (const std::size_t size = file.read(block)) out->write({block.data(), size});
    out->close();
  }
}

void clear_output(Host& host, const fs::path& local_output) {
  host.call("clear");
  os::remove_tree(local_output);
  os::make_folder(local_output);
}

void run_attempt(Host& host, const task_runner::JobRecipe& recipe, const task_runner::TaskEnvironment& task) {
  if (task.attempt.type == shuffle_protocol::TaskType::map) {
    task_runner::run_map_task(recipe, task,
                              task_runner::deserialize<task_runner::MapInput>(host.call("split").text()),
                              hosted_output(host));
  } else {
    RelayedMapEvents events(host);
    task_runner::run_reduce_task(recipe, task, events.shuffle_input(task.attempt.job));
  }
}

void run(Host& host, task_runner::TaskPlan plan, const task_runner::JobFinder& find_job) {
  plan.container_folder = fs::current_path();
  const AttemptFacts facts = AttemptFacts::ask(host);
  const shuffle_protocol::TaskAttemptId id = ask_attempt(host);
  const JobDefinition job = find_job(plan);
  const os::Buffer memory(pool_size(job, facts.memory));
  localise(plan, host, facts, memory.bytes().size());
  const task_runner::JobRecipe recipe = task_runner::make_recipe(job, plan, facts.spill_key);

  Message folders = host.call("folders");
  const std::string hadoops_output = folders.text();
  const fs::path local_output = fs::absolute(side_files);
  os::make_folder(local_output);
  // Streaming gets Hadoop's own folder, because scripts that were written for Hadoop put side files there
  // with `hadoop fs`.
  const std::string side_folder =
      job.rules.writes_side_files_to_hadoop ? hadoops_output : local_output.string();
  os::ScratchSpace scratch(make_scratch(facts, id));
  task_runner::DiskLimits disk_limits(recipe.disk_limits, {});
  disk_limits.watch(scratch);
  task_runner::JobInput files(std::make_unique<RelayedFileSystem>(host));
  RelayedStatus relayed(host, recipe.most_counters);
  try {
    run_attempt(
        host, recipe,
        {.attempt = id,
         .memory = memory.bytes(),
         .scratch = scratch,
         .status = relayed.status(),
         .input = files,
         .create_output = [&](const std::string& name) { return RelayedFileSystem(host).create(name); },
         .output_folder = side_folder,
         .log_folder = folders.text(),
         .clear_remote_output = [&] { clear_output(host, local_output); }});
    task_runner::finish_helper_processes(side_folder, recipe.helpers, relayed.status());
  } catch (const os::Cancelled&) {
    relayed.send();  // Throws the error that cancelled the attempt.
    throw;
  } catch (const os::BadSettings&) {
    throw;
  } catch (const os::Error& error) {
    throw os::Error(task_runner::with_full_disk_advice(
        error.what(), {.scratch = facts.scratch_folders, .output = hadoops_output, .logs = {}}));
  }
  upload(host, local_output);
  for (const std::string& folder : scratch.folders()) os::remove_tree(folder);
  relayed.send();
}

os::Descriptor inherited_pipe(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode))
    throw os::BadSettings("a task is started by YARN, not by hand");
  return os::Descriptor(descriptor);
}

}  // namespace

int run_cluster_task(const std::string& job_file, const task_runner::JobFinder& find_job) {
  PipeHost host(inherited_pipe(PipeHost::child_writes), inherited_pipe(PipeHost::child_reads));
  os::adopt_orphans();
  const AttemptEnd end = task_runner::outcome_of([&] {
    run(host, task_runner::decode_plan(os::read_file(job_file, Message::max_field_size)), find_job);
    return AttemptEnd{};
  });
  if (end.outcome == AttemptEnd::Outcome::succeeded) {
    host.call("done");
    return 0;
  }
  host.call("fail", end.outcome == AttemptEnd::Outcome::refused ? "refused" : "failed",
            conf::without_secrets(end.error));
  return 1;
}

}  // namespace faro::yarn
