#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "os/process/child_process.hpp"
#include "task_runner/local/channel.hpp"

namespace faro::task_runner {

/// The worker processes of one job, at most one in each slot. A worker starts when its slot first needs it.
/// Destroying the pool ends them all, with every process that they started.
class WorkerPool {
 public:
  struct Report {
    std::size_t slot = 0;
    Message message;
  };

  /// Starts the first worker, so that it loads while the job is planned.
  WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  /// The message that each worker gets before its next attempt. Call this before send(), while all workers
  /// are idle.
  void set_up(JobSetup setup);
  void send(std::size_t slot, const Message& message);
  /// Whether the slot has a worker that has been sent this job's setup.
  [[nodiscard]] bool is_set_up(std::size_t slot) const;
  /// Whether earlier messages to the slot's worker are still queued. listen() returns when more can be sent.
  [[nodiscard]] bool is_sending(std::size_t slot) const;
  /// Waits until a worker sends a message, the descriptor `also` is readable, or `limit` has passed. A
  /// worker's death is reported as a failed attempt with no status.
  std::vector<Report> listen(int also, std::chrono::milliseconds limit);
  /// Returns once the slot's worker and all that it started are dead.
  void kill(std::size_t slot);
  void kill_all();
  /// Keeps the pool from killing a child that this process has started since, and that is no worker's.
  void spare(pid_t child) { spared_children_.push_back(child); }

 private:
  struct Worker {
    os::ChildProcess process;
    Channel channel;
    bool is_set_up = false;
  };

  Worker& worker_in(std::size_t slot);
  void kill_orphans() const;

  /// The children that this process had before the pool was made, and those given to spare().
  std::vector<pid_t> spared_children_;
  std::map<std::size_t, Worker> workers_;
  Message setup_;
};

}  // namespace faro::task_runner
