#include "task_runner/local/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "os/buffer.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "os/process/process_tree.hpp"
#include "storage/attempt_output.hpp"
#include "storage/write_behind.hpp"
#include "task_runner/chain/outcome.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/formats/job_input.hpp"
#include "task_runner/local/driver_link.hpp"
#include "task_runner/recording/local_recording.hpp"
#include "task_runner/task/disk_limits.hpp"
#include "task_runner/task/full_disk.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/map_task.hpp"
#include "task_runner/task/reduce_task.hpp"
#include "task_runner/task/side_files.hpp"

namespace faro::task_runner {
namespace {

/// The CPU time of this process and of the children that it has reaped.
std::uint64_t cpu_milliseconds() {
  std::int64_t microseconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      microseconds += time.tv_sec * 1'000'000 + time.tv_usec;
  }
  return static_cast<std::uint64_t>(microseconds / 1000);
}

/// Creates the folders that it can. The first must succeed, since the map output goes to the same disk.
std::vector<std::string> make_scratch(const std::vector<std::string>& folders) {
  std::vector<std::string> made;
  for (const std::string& folder : folders) {
    try {
      make_attempt_folder(folder);
      made.push_back(folder);
    } catch (const os::IoError&) {
      if (made.empty()) throw;
    }
  }
  return made;
}

/// What a worker keeps from one attempt to the next.
class Worker {
 public:
  Worker(const JobSetup& setup, const TaskPlan& plan, const JobFinder& find_job,
         const RemoteConnector& connect, DriverLink& driver)
      : setup_(setup),
        driver_(driver),
        maps_(plan.maps),
        recipe_(make_recipe(find_job(plan), plan, setup.spill_key)),
        files_(local_job_input({}, plan.settings, connect(setup.remote_address))),
        writing_(setup.is_temporary ? storage::WriteOptions{.syncs = false}
                                    : storage::write_options(plan.settings)),
        memory_(setup.memory),
        disk_limits_(recipe_.disk_limits, setup.folders.scratch) {}

  AttemptEnd run(const Assignment& assignment) {
    TaskStatus status({}, recipe_.most_counters);
    const std::uint64_t cpu_before = cpu_milliseconds();
    driver_.watch(&status);
    AttemptEnd end = outcome_of([&] { return attempt(assignment, status); });
    driver_.watch(nullptr);
    end.error = with_full_disk_advice(
        end.error,
        {.scratch = setup_.folders.scratch, .output = setup_.folders.staging, .logs = setup_.folders.logs});
    status.count("CPU_MILLISECONDS", cpu_milliseconds() - cpu_before);
    end.status = status.snapshot();
    return end;
  }

 private:
  AttemptEnd attempt(const Assignment& assignment, TaskStatus& status) {
    const shuffle_protocol::TaskAttemptId& id = assignment.attempt;
    os::ScratchSpace scratch(make_scratch(setup_.folders.scratch_of(id)));
    disk_limits_.watch(scratch);
    make_attempt_folder(setup_.folders.output_of(id));
    storage::AttemptOutput output(setup_.folders.output_of(id), writing_);
    const TaskEnvironment environment{
        .attempt = id,
        .memory = memory_.bytes(),
        .scratch = scratch,
        .status = status,
        .input = *files_,
        .create_output =
            [&](const std::string& name) {
              const bool has_spare_core =
                  id.type == shuffle_protocol::TaskType::reduce && recipe_.shuffle.merges_ahead;
              return has_spare_core ? storage::write_behind(output.create(name)) : output.create(name);
            },
        .output_folder = output.folder(),
        .log_folder = setup_.folders.logs_of(id)};

    AttemptEnd end;
    if (id.type == shuffle_protocol::TaskType::map) {
      end.partition_bytes = run_map(environment, assignment.input);
    } else {
      run_reduce_task(recipe_, environment,
                      {.job = id.job, .secret = setup_.shuffle_secret, .maps = maps_, .events = driver_});
    }
    finish_helper_processes(output.folder(), recipe_.helpers, status);
    copy_linked_scratch(output.folder(), setup_.folders.scratch);
    for (const std::string& folder : scratch.folders()) remove_attempt_folder(folder, recipe_.job.rules);
    output.finish();
    if (id.type == shuffle_protocol::TaskType::map && !setup_.recording.empty())
      record_map_output(setup_.recording, id, setup_.folders.map_output_of(id), status);
    return end;
  }

  std::vector<std::uint64_t> run_map(const TaskEnvironment& environment, const MapInput& input) {
    const std::string folder = setup_.folders.map_output_of(environment.attempt);
    if (!recipe_.sample) os::make_directories(folder);
    std::vector<std::uint64_t> sizes;
    const auto place = [&](const std::string&) { return map_output_files(folder); };
    for (const auto& partition : run_map_task(recipe_, environment, input, place)) {
      sizes.push_back(partition.raw_length);
    }
    return sizes;
  }

  const JobSetup& setup_;
  DriverLink& driver_;
  std::size_t maps_;
  JobRecipe recipe_;
  std::unique_ptr<FileSystem> files_;
  storage::WriteOptions writing_;
  os::Buffer memory_;
  DiskLimits disk_limits_;
};

os::Descriptor take_socket() {
  struct stat status{};
  if (::fstat(worker_socket, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    throw os::BadSettings("a worker is started by a running job, not by hand");
  }
  ::fcntl(worker_socket, F_SETFD, FD_CLOEXEC);
  return os::Descriptor(worker_socket);
}

}  // namespace

void run_worker(const JobFinder& find_job, const RemoteConnector& connect) {
  DriverLink driver(take_socket());
  // A process that is started as /proc/self/exe would appear in ps as "exe".
  ::prctl(PR_SET_NAME, program_invocation_short_name);
  os::adopt_orphans();
  JobSetup setup;
  std::optional<Worker> worker;
  for (;;) {
    Message order = driver.next_order();
    if (auto* const next_job = std::get_if<JobSetup>(&order)) {
      worker.reset();
      setup = std::move(*next_job);
      continue;
    }
    driver.send(outcome_of([&] {
      if (!worker) worker.emplace(setup, decode_plan(setup.plan), find_job, connect, driver);
      return worker->run(std::get<Assignment>(order));
    }));
  }
}

}  // namespace faro::task_runner
