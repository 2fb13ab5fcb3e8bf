#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "task_runner/chain/job_result.hpp"
#include "task_runner/local/scheduler_options.hpp"
#include "task_runner/local/speculation.hpp"

namespace faro::task_runner {

/// Decides which attempt runs in which slot, and what a failure means. It does no I/O and reads no clock:
/// report each event through the on_*() functions, call advance(), and carry out the returned orders in
/// sequence.
class Scheduler {
 public:
  using TaskType = shuffle_protocol::TaskType;

  struct Order {
    enum class Kind {
      start,
      /// The attempt is the one of its task whose output counts.
      commit,
      /// The attempt has failed or was killed: end its worker, and remove what it wrote.
      abort,
      /// A map that had committed must run again.
      withdraw,
      /// The attempt was its task's last, and the job goes on without that task.
      give_up,
    };

    Kind kind;
    /// An index into attempts().
    std::size_t attempt;
  };

  Scheduler(const JobOutline& job, const SchedulerOptions& options);

  /// Adds to what is known of the size of a task's input.
  void add_input(TaskType type, std::size_t task, std::uint64_t bytes);

  // These three ignore a slot in which nothing runs, since a worker's message may arrive after its attempt
  // was aborted.
  void on_status(std::size_t slot, TaskStatus::Snapshot status, Clock::time_point now);
  void on_succeeded(std::size_t slot, Clock::time_point now);
  void on_failed(std::size_t slot, std::string error, Clock::time_point now);
  /// The task gets no further attempt.
  void on_failed_for_good(std::size_t slot, std::string error, Clock::time_point now);

  /// A reduce cannot fetch what this map attempt wrote.
  void on_output_lost(const shuffle_protocol::TaskAttemptId& map, const std::string& cause,
                      Clock::time_point now);
  /// The job was suspended for `time`, which must not count towards a timeout.
  void on_paused(Clock::duration time);
  /// Aborts all that runs, and starts nothing more.
  void stop(Clock::time_point now);

  /// Times out stuck attempts and fills the slots. Returns the orders since the last call.
  std::vector<Order> advance(Clock::time_point now);

  [[nodiscard]] bool finished() const;
  /// The last attempt of the task that failed the job. Null if no task has.
  [[nodiscard]] const AttemptRecord* fatal_attempt() const {
    return fatal_attempt_ ? &attempts_[*fatal_attempt_] : nullptr;
  }
  [[nodiscard]] const AttemptRecord* running_in(std::size_t slot) const;
  [[nodiscard]] const std::deque<AttemptRecord>& attempts() const { return attempts_; }
  [[nodiscard]] JobProgress progress() const;
  /// Hands over the attempts of a job that has ended.
  std::deque<AttemptRecord> take_attempts() && { return std::move(attempts_); }

 private:
  struct Task {
    std::uint64_t bytes = 0;
    std::uint32_t launched = 0;
    std::uint32_t failed = 0;
    std::uint32_t running = 0;
    bool was_speculated = false;
    std::optional<std::size_t> committed;
  };

  /// The maps, or the reduces.
  struct Kind {
    TaskType type;
    TaskRules rules;
    std::vector<Task> tasks = {};
    std::deque<std::uint32_t> waiting = {};
    std::size_t running = 0;
    /// Committed or given up.
    std::size_t done = 0;
    std::size_t given_up = 0;
    RuntimeEstimator estimator = {};

    [[nodiscard]] bool finished() const { return done == tasks.size(); }
  };

  struct Slot {
    std::optional<std::size_t> attempt;
    Clock::time_point last_activity;
  };

  Kind& kind_of(TaskType type) { return type == TaskType::map ? maps_ : reduces_; }
  Task& task_of(const AttemptRecord& attempt) { return kind_of(attempt.id.type).tasks[attempt.id.task]; }
  /// The time from which an attempt that was ready at `ready` could work. For a reduce, that is not before
  /// the last map has finished.
  [[nodiscard]] Clock::time_point able_to_work_since(TaskType type, Clock::time_point ready,
                                                     Clock::time_point now) const;

  void time_out(Clock::time_point now);
  void fill_slots(Kind& kind, Clock::time_point now);
  [[nodiscard]] std::optional<std::uint32_t> straggler(const Kind& kind, Clock::time_point now) const;
  std::optional<std::size_t> find_slot(TaskType type, Clock::time_point now);
  void launch(Kind& kind, std::uint32_t number, std::size_t slot, Clock::time_point now);
  /// Frees the slot, and returns the attempt that ran in it.
  std::size_t end(std::size_t slot, AttemptRecord::State state, std::string reason, Clock::time_point now);
  void kill_others(const AttemptRecord& attempt, const std::string& reason, Clock::time_point now);
  void count_failure(std::size_t index, Clock::time_point now);
  void count_done(Kind& kind, Clock::time_point now);
  /// Reorders the waiting reduces, because a large one that started last would keep running after the others
  /// end.
  void put_large_reduces_first();

  shuffle_protocol::JobId job_;
  SchedulerOptions options_;
  Kind maps_;
  Kind reduces_;
  std::vector<Slot> slots_;
  std::deque<AttemptRecord> attempts_;
  std::vector<Order> orders_;
  Clock::time_point maps_finished_at_;
  std::optional<std::size_t> fatal_attempt_;
  bool stopped_ = false;
};

}  // namespace faro::task_runner
