#include "task_runner/local/worker_pool.hpp"

#include <sys/socket.h>

#include <array>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/process/own_program.hpp"
#include "os/process/process_tree.hpp"
#include "task_runner/local/worker.hpp"

namespace faro::task_runner {

WorkerPool::WorkerPool() : spared_children_(os::children()) {
  os::adopt_orphans();
  worker_in(0);
}

WorkerPool::~WorkerPool() { kill_all(); }

WorkerPool::Worker& WorkerPool::worker_in(std::size_t slot) {
  if (const auto found = workers_.find(slot); found != workers_.end()) return found->second;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw os::IoError("create", "a socket for a worker", errno);
  }
  os::Descriptor ours(ends[0]);
  const os::Descriptor theirs(ends[1]);
  const os::File nothing = os::File::open("/dev/null");
  // /proc/self/exe stays valid even if the program's file is replaced meanwhile. In a process group of its
  // own, the worker does not get the terminal's Ctrl-C, and can be killed with its children.
  os::ChildProcess process({.program = "/proc/self/exe",
                            .arguments = os::arguments_to_restart("worker"),
                            .descriptors = {{nothing.descriptor(), STDIN_FILENO},
                                            {STDERR_FILENO, STDOUT_FILENO},
                                            {theirs.get(), worker_socket}},
                            .own_group = true});
  return workers_.emplace(slot, Worker{std::move(process), Channel(std::move(ours))}).first->second;
}

void WorkerPool::set_up(JobSetup setup) {
  setup_ = std::move(setup);
  for (auto& [slot, worker] : workers_) worker.is_set_up = false;
}

void WorkerPool::send(std::size_t slot, const Message& message) {
  Worker& worker = worker_in(slot);
  if (!std::exchange(worker.is_set_up, true)) worker.channel.send(setup_);
  worker.channel.send(message);
}

bool WorkerPool::is_set_up(std::size_t slot) const {
  const auto worker = workers_.find(slot);
  return worker != workers_.end() && worker->second.is_set_up;
}

bool WorkerPool::is_sending(std::size_t slot) const {
  const auto worker = workers_.find(slot);
  return worker != workers_.end() && worker->second.channel.is_sending();
}

std::vector<WorkerPool::Report> WorkerPool::listen(int also, std::chrono::milliseconds limit) {
  std::vector<pollfd> interests;
  std::vector<std::size_t> slots;
  for (const auto& [slot, worker] : workers_) {
    interests.push_back(worker.channel.interest());
    slots.push_back(slot);
  }
  interests.push_back({.fd = also, .events = POLLIN, .revents = 0});
  if (::poll(interests.data(), interests.size(), static_cast<int>(limit.count())) < 0 && errno != EINTR) {
    throw os::IoError("wait for", "the workers", errno);
  }

  std::vector<Report> reports;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (interests[i].revents == 0) continue;
    Worker& worker = workers_.at(slots[i]);
    for (Message& message : worker.channel.exchange()) reports.push_back({slots[i], std::move(message)});
    if (!worker.channel.closed()) continue;
    worker.process.kill();
    AttemptEnd death{.outcome = AttemptEnd::Outcome::failed};
    death.error = "its worker ended with " + worker.process.wait().describe();
    reports.push_back({slots[i], std::move(death)});
    kill(slots[i]);
  }
  return reports;
}

void WorkerPool::kill(std::size_t slot) {
  if (workers_.erase(slot) != 0) kill_orphans();
}

void WorkerPool::kill_all() {
  if (workers_.empty()) return;
  // Signal all workers before waiting for any, so that they exit in parallel.
  for (auto& [slot, worker] : workers_) worker.process.kill();
  workers_.clear();
  kill_orphans();
}

/// Kills a dead worker's descendants that had left its process group. They are this process's children by
/// now, since it is a subreaper.
void WorkerPool::kill_orphans() const {
  std::vector<pid_t> spared = spared_children_;
  for (const auto& [slot, worker] : workers_) spared.push_back(worker.process.id());
  os::kill_descendants(spared);
}

}  // namespace faro::task_runner
