#include <fmt/core.h>

#include "cli/job_command.hpp"
#include "cli/spill_key.hpp"
#include "cli/standalone_task.hpp"
#include "conf/table/jobs.hpp"
#include "os/buffer.hpp"
#include "os/folder.hpp"
#include "storage/file_systems.hpp"
#include "storage/path.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/formats/job_input.hpp"
#include "task_runner/local/job_folders.hpp"
#include "task_runner/plan/planner.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/map_task.hpp"

namespace faro::cli {
namespace {

using namespace task_runner;
using shuffle_protocol::TaskAttemptId;

TaskAttemptId attempt_from(const Invocation& invocation) {
  const std::string text = invocation.value("--attempt");
  const auto attempt = TaskAttemptId::parse(text);
  if (!attempt || attempt->type != shuffle_protocol::TaskType::map) {
    throw os::BadSettings(fmt::format(
        "--attempt {} is not the id of a map attempt, such as attempt_1700000000000_0001_m_000000_0",
        os::printable(text)));
  }
  return *attempt;
}

std::string output_folder_from(const Invocation& invocation, const TaskAttemptId& attempt) {
  const std::string user = invocation.value("--user");
  if (!shuffle_protocol::is_plain_name(user)) {
    throw os::BadSettings(fmt::format("--user '{}' is not a user's name", os::printable(user)));
  }
  return storage::local_path(invocation.value("--local-dir")) + "/" +
         shuffle_protocol::map_output_folder(user, attempt);
}

FileSplit split_from(const Invocation& invocation) {
  const storage::FileSystems file_systems(storage::storage_options(invocation.settings));
  const std::string given = invocation.value("--input");
  const storage::DiskFileSystem& files = file_systems.of(given);
  const std::string path = files.qualified(files.absolute(given));
  struct stat file{};
  if (::stat(file_systems.disk_path(path).c_str(), &file) != 0)
    throw os::BadSettings(os::IoError("read the input", path, errno).what());
  if (!S_ISREG(file.st_mode))
    throw os::BadSettings(fmt::format("the input {} is not a plain file", os::printable(path)));
  const std::int64_t start = invocation.has("--start") ? invocation.integer("--start", 0, file.st_size) : 0;
  const std::int64_t length =
      invocation.has("--length") ? invocation.integer("--length", 0, INT64_MAX) : INT64_MAX;
  return {.path = path,
          .start = static_cast<std::uint64_t>(start),
          .length = static_cast<std::uint64_t>(std::min(length, file.st_size - start))};
}

/// A map output is complete only once its index exists, so a folder without one may be used again.
void make_output_folder(const std::string& folder) {
  if (os::exists(map_output_files(folder).index)) {
    throw os::BadSettings(fmt::format("the output {} already exists. Remove it, or name another attempt.",
                                      os::printable(folder)));
  }
  os::make_directories(folder);
}

/// By default spills go to the output's folder, so that the final one becomes the output by a rename.
conf::Settings with_scratch_in(const std::string& folder, conf::Settings settings) {
  const bool fits_a_list = folder.find_first_of(",$") == std::string::npos;
  if (fits_a_list) settings.pick(conf::jobs.local_dirs, folder);
  return settings;
}

int map(Invocation& invocation) {
  const TaskAttemptId attempt = attempt_from(invocation);
  const std::string folder = output_folder_from(invocation, attempt);
  const FileSplit split = split_from(invocation);
  std::string spill_key = read_spill_key(invocation);
  const JobPlan plan =
      plan_job({.job = invocation.job(invocation.value("JOB")),
                .settings = invocation.settings,
                .paths = {.inputs = {invocation.value("--input")}, .output = folder},
                .open_input = [](const auto& settings) { return local_job_input({}, settings); },
                .machine = os::this_machine(),
                .scope = Scope::one_map,
                .split = split});
  const JobRecipe recipe = make_recipe(plan.job, plan.tasks, std::move(spill_key));
  const os::Buffer memory(plan.resources.memory);

  make_output_folder(folder);
  StandaloneTask task(with_scratch_in(folder, plan.tasks.settings));
  const std::string side_folder = folder + "/side-files";
  os::remove_tree(side_folder);
  os::make_folder(side_folder);
  const auto create = [&](const std::string& name) {
    const std::string path = storage::joined(side_folder, name);
    os::make_directories(storage::parent_of(path));
    return std::make_unique<os::File>(os::File::create(path));
  };
  run_map_task(recipe,
               {.attempt = attempt,
                .memory = memory.bytes(),
                .scratch = task.scratch(),
                .status = task.status(),
                .input = *plan.input,
                .create_output = create,
                .output_folder = side_folder},
               plan.maps.front(), [&](const std::string&) { return map_output_files(folder); });
  finish_helper_processes(side_folder, recipe.helpers, task.status());
  ::rmdir(side_folder.c_str());
  report_counters(invocation, task.status().snapshot().counters);
  return 0;
}

}  // namespace

Command map_command() {
  return {.name = "map",
          .summary = "Run one map task, and leave its output where a shuffle server finds it.",
          .details =
              "mapreduce.job.reduces sets the number of partitions, which is otherwise 1. A job that "
              "partitions by "
              "key ranges needs a partition file here, so that all of its maps agree.",
          .parameters =
              {{.name = "JOB", .help = "The job's name.", .required = true},
               {.name = "--input", .value_name = "FILE", .help = "The file to read.", .required = true},
               {.name = "--attempt",
                .value_name = "ID",
                .help = "As in attempt_1700000000000_0001_m_000000_0.",
                .required = true},
               {.name = "--local-dir",
                .value_name = "DIR",
                .help = "A NodeManager's local dir.",
                .required = true},
               {.name = "--user", .value_name = "USER", .help = "Whose job it is.", .required = true},
               {.name = "--start", .value_name = "N", .help = "The split's first byte. The default is 0."},
               {.name = "--length",
                .value_name = "N",
                .help = "The split's length. The default is the rest of the file."},
               counters_parameter(),
               spill_key_parameter()},
          .run = map};
}

}  // namespace faro::cli
