#include "cli/standalone_task.hpp"

#include <poll.h>

#include <array>
#include <csignal>

#include "os/process/process_tree.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/plan/engine_options.hpp"

namespace faro::cli {
namespace {

/// It reaps none of them, since the task's thread still owns its children.
void signal_descendants() {
  for (const os::ProcessStatus& process : os::live_descendants()) ::kill(process.id, SIGKILL);
}

}  // namespace

StandaloneTask::StandaloneTask(const conf::Settings& settings)
    : folders_(task_runner::scratch_roots(settings)),
      disk_limits_(task_runner::disk_limit_options(settings), folders_.folders()),
      scratch_(folders_.folders()),
      status_(stop_.get_token(), task_runner::most_counters(settings)),
      alive_(os::make_pipe()),
      watcher_(&StandaloneTask::watch_signals, this) {
  disk_limits_.watch(scratch_);
  os::adopt_orphans();
}

StandaloneTask::~StandaloneTask() {
  alive_.write_end.reset();
  watcher_.join();
}

void StandaloneTask::watch_signals() {
  constexpr int grace_ms = 500;
  std::array<pollfd, 2> watched{{{alive_.read_end.get(), POLLIN, 0}, {interrupts_.descriptor(), POLLIN, 0}}};
  os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), -1); });
  if (watched[1].revents == 0) return;
  stop_.request_stop();
  // A task that waits for a Streaming command sees no stop request until that command ends.
  signal_descendants();
  if (os::uninterrupted([&] { return ::poll(watched.data(), 1, grace_ms); }) != 0) return;
  signal_descendants();
  for (const std::string& folder : scratch_.folders()) os::remove_tree(folder);
  ::_exit(1);
}

}  // namespace faro::cli
