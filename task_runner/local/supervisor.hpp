#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/process/signals.hpp"
#include "storage/background_sync.hpp"
#include "task_runner/chain/skipped_records.hpp"
#include "task_runner/local/scheduler.hpp"
#include "task_runner/local/task_counters.hpp"
#include "task_runner/local/worker_pool.hpp"
#include "task_runner/plan/job_plan.hpp"

namespace faro::task_runner {

/// Runs the attempts of one planned job: it carries out the scheduler's orders on workers and files, and
/// passes the workers' messages to the scheduler.
class Supervisor {
 public:
  /// The objects that these references point to must outlive the supervisor.
  struct Parts {
    const JobPlan& plan;
    SchedulerOptions scheduling;
    const JobFolders& folders;
    /// Where committed files go.
    std::string output;
    storage::BackgroundSync& sync;
    /// The shuffle server, as "host:port". Empty if the reduces read the maps' files themselves.
    std::string server;
    WorkerPool& workers;
    os::Interrupts& interrupts;
    JobObserver& observer;
    /// The supervisor reads its outline, and fills in its attempts, counters, partition sizes and warnings.
    JobResult& result;
  };

  explicit Supervisor(Parts parts);

  /// Returns when every task is done, and throws if the job fails. Workers are left idle, or else are ended.
  void run();

 private:
  /// A map event, without the text that can be worked out when it is sent.
  struct Event {
    const AttemptRecord* attempt;
    fetcher::MapEvent::Status status;
  };

  void run_to_end();
  void shut_down();
  void handle_message(std::size_t slot, Message message);
  void handle_attempt_end(std::size_t slot, AttemptEnd end);
  void carry_out(const Scheduler::Order& order);
  void commit(const AttemptRecord& attempt);
  void announce(const AttemptRecord& attempt, fetcher::MapEvent::Status status);
  [[nodiscard]] fetcher::MapEvent in_full(const Event& event) const;
  void send_map_events();
  void show_progress();
  /// Says which task has failed permanently, on what input, and why.
  [[nodiscard]] std::string describe_failure(const AttemptRecord& last) const;

  Parts parts_;
  EarlySkipCheck skip_check_{parts_.plan};
  Scheduler scheduler_;
  /// The attempts in `scheduler_` keep no counters.
  TaskCounters counters_;
  /// They point into `scheduler_`, whose attempts never move.
  std::vector<Event> events_;
  /// For each slot, how many of `events_` its worker has been sent.
  std::vector<std::size_t> events_sent_;
  /// For each map, whether its partition sizes have been added up.
  std::vector<bool> is_measured_;
  std::optional<JobProgress> shown_;
};

}  // namespace faro::task_runner
