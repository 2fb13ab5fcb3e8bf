#include "task_runner/local/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace faro::task_runner {

using State = AttemptRecord::State;

Scheduler::Scheduler(const JobOutline& job, const SchedulerOptions& options)
    : job_(job.id),
      options_(options),
      maps_{.type = TaskType::map, .rules = options.map, .tasks = std::vector<Task>(job.maps)},
      reduces_{.type = TaskType::reduce, .rules = options.reduce, .tasks = std::vector<Task>(job.reduces)},
      slots_(job.slots) {
  for (Kind* kind : {&maps_, &reduces_}) {
    for (std::uint32_t number = 0; number < kind->tasks.size(); ++number) kind->waiting.push_back(number);
  }
}

void Scheduler::add_input(TaskType type, std::size_t task, std::uint64_t bytes) {
  kind_of(type).tasks.at(task).bytes += bytes;
}

void Scheduler::on_status(std::size_t slot, TaskStatus::Snapshot status, Clock::time_point now) {
  if (!slots_[slot].attempt) return;
  AttemptRecord& attempt = attempts_[*slots_[slot].attempt];
  if (status.activity != attempt.status.activity) slots_[slot].last_activity = now;
  attempt.status = std::move(status);
}

void Scheduler::on_succeeded(std::size_t slot, Clock::time_point now) {
  if (!slots_[slot].attempt) return;
  const std::size_t index = end(slot, State::succeeded, {}, now);
  const AttemptRecord& attempt = attempts_[index];
  Kind& kind = kind_of(attempt.id.type);
  task_of(attempt).committed = index;
  kind.estimator.add_finished(now - able_to_work_since(kind.type, attempt.start, now),
                              task_of(attempt).bytes);
  kill_others(attempt, "another attempt of its task finished first", now);
  count_done(kind, now);
}

void Scheduler::on_failed(std::size_t slot, std::string error, Clock::time_point now) {
  if (slots_[slot].attempt) count_failure(end(slot, State::failed, std::move(error), now), now);
}

void Scheduler::on_failed_for_good(std::size_t slot, std::string error, Clock::time_point now) {
  if (const AttemptRecord* const attempt = running_in(slot))
    task_of(*attempt).failed = kind_of(attempt->id.type).rules.max_attempts - 1;
  on_failed(slot, std::move(error), now);
}

void Scheduler::on_output_lost(const shuffle_protocol::TaskAttemptId& map, const std::string& cause,
                               Clock::time_point now) {
  // Hadoop waits for several reports, in case the reducer's node is at fault. Here there is only one node.
  Task& task = maps_.tasks.at(map.task);
  if (finished() || !task.committed || attempts_[*task.committed].id != map) return;
  const std::size_t index = *std::exchange(task.committed, std::nullopt);
  attempts_[index].state = State::failed;
  attempts_[index].error = "its output could not be fetched: " + cause;
  --maps_.done;
  orders_.push_back({Order::Kind::withdraw, index});
  count_failure(index, now);
}

void Scheduler::on_paused(Clock::duration time) {
  for (Slot& slot : slots_) slot.last_activity += time;
}

void Scheduler::stop(Clock::time_point now) {
  stopped_ = true;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].attempt) end(slot, State::killed, "the job ended", now);
  }
}

std::vector<Scheduler::Order> Scheduler::advance(Clock::time_point now) {
  if (options_.timeout.count() > 0) time_out(now);
  if (!finished()) {
    fill_slots(maps_, now);
    if (static_cast<double>(maps_.done) >= options_.slow_start * static_cast<double>(maps_.tasks.size())) {
      fill_slots(reduces_, now);
    }
  }
  return std::exchange(orders_, {});
}

bool Scheduler::finished() const { return stopped_ || (maps_.finished() && reduces_.finished()); }

const AttemptRecord* Scheduler::running_in(std::size_t slot) const {
  return slots_[slot].attempt ? &attempts_[*slots_[slot].attempt] : nullptr;
}

JobProgress Scheduler::progress() const {
  const auto share_done = [&](const Kind& kind) {
    std::map<std::uint32_t, double> furthest;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      const AttemptRecord* const attempt = running_in(slot);
      if (attempt == nullptr || attempt->id.type != kind.type) continue;
      double& progress = furthest[attempt->id.task];
      progress = std::max(progress, progress_of(*attempt, !reduces_.tasks.empty()));
    }
    auto done = static_cast<double>(kind.done);
    for (const auto& [task, progress] : furthest) done += progress;
    return kind.tasks.empty() ? 0 : done / static_cast<double>(kind.tasks.size());
  };
  return {.map = share_done(maps_), .reduce = share_done(reduces_)};
}

Clock::time_point Scheduler::able_to_work_since(TaskType type, Clock::time_point ready,
                                                Clock::time_point now) const {
  if (type == TaskType::map) return ready;
  return maps_.finished() ? std::max(ready, maps_finished_at_) : now;
}

void Scheduler::time_out(Clock::time_point now) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const AttemptRecord* const attempt = running_in(slot);
    if (attempt == nullptr) continue;
    if (now - able_to_work_since(attempt->id.type, slots_[slot].last_activity, now) < options_.timeout)
      continue;
    on_failed(slot,
              fmt::format("it timed out after {} ms without progress. Report progress more often, or raise "
                          "mapreduce.task.timeout.",
                          options_.timeout.count()),
              now);
  }
}

void Scheduler::fill_slots(Kind& kind, Clock::time_point now) {
  while (kind.running < kind.rules.most_running) {
    const bool is_speculative = kind.waiting.empty();
    const std::optional<std::uint32_t> number = is_speculative ? straggler(kind, now) : kind.waiting.front();
    const std::optional<std::size_t> slot = number ? find_slot(kind.type, now) : std::nullopt;
    if (!slot) return;
    if (!is_speculative) kind.waiting.pop_front();
    launch(kind, *number, *slot, now);
  }
}

std::optional<std::uint32_t> Scheduler::straggler(const Kind& kind, Clock::time_point now) const {
  if (!kind.rules.speculates) return std::nullopt;
  std::optional<std::uint32_t> worst;
  RuntimeEstimator::Seconds best_gain(0);
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const AttemptRecord* const attempt = running_in(slot);
    if (attempt == nullptr || attempt->id.type != kind.type || kind.tasks[attempt->id.task].was_speculated)
      continue;
    const RuntimeEstimator::Seconds gain = kind.estimator.gain_from_speculation(
        {.elapsed = now - able_to_work_since(kind.type, attempt->start, now),
         .progress = progress_of(*attempt, !reduces_.tasks.empty()),
         .bytes = kind.tasks[attempt->id.task].bytes});
    if (gain > best_gain) {
      best_gain = gain;
      worst = attempt->id.task;
    }
  }
  return worst;
}

std::optional<std::size_t> Scheduler::find_slot(TaskType type, Clock::time_point now) {
  // Prefers the lowest free slot, which is the likeliest to have a worker already. If none is free, a map
  // takes the slot of the reduce with the least progress, but not of one that has all its input and so will
  // finish by itself.
  std::optional<std::size_t> victim;
  double least = 1;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const AttemptRecord* const attempt = running_in(slot);
    if (attempt == nullptr) return slot;
    const auto& phases = attempt->status.phases;
    const bool is_fetching =
        attempt->id.type == TaskType::reduce && (phases.empty() || phases.back().phase == Phase::shuffle);
    if (type == TaskType::map && is_fetching && attempt->status.progress <= least) {
      least = attempt->status.progress;
      victim = slot;
    }
  }
  if (!victim) return std::nullopt;
  const AttemptRecord& reduce = attempts_[end(*victim, State::killed, "a map needed its slot", now)];
  if (task_of(reduce).running == 0) reduces_.waiting.push_front(reduce.id.task);
  return victim;
}

void Scheduler::launch(Kind& kind, std::uint32_t number, std::size_t slot, Clock::time_point now) {
  Task& task = kind.tasks[number];
  task.was_speculated = task.running > 0;
  slots_[slot] = {.attempt = attempts_.size(), .last_activity = now};
  orders_.push_back({Order::Kind::start, attempts_.size()});
  attempts_.push_back({.id = {.job = job_, .type = kind.type, .task = number, .attempt = task.launched++},
                       .slot = slot,
                       .speculative = task.was_speculated,
                       .start = now});
  ++task.running;
  ++kind.running;
}

std::size_t Scheduler::end(std::size_t slot, State state, std::string reason, Clock::time_point now) {
  const std::size_t index = *std::exchange(slots_[slot].attempt, std::nullopt);
  AttemptRecord& attempt = attempts_[index];
  attempt.state = state;
  attempt.error = std::move(reason);
  attempt.end = now;
  --task_of(attempt).running;
  --kind_of(attempt.id.type).running;
  orders_.push_back({state == State::succeeded ? Order::Kind::commit : Order::Kind::abort, index});
  return index;
}

void Scheduler::kill_others(const AttemptRecord& attempt, const std::string& reason, Clock::time_point now) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const AttemptRecord* const other = running_in(slot);
    if (other != nullptr && other->id.type == attempt.id.type && other->id.task == attempt.id.task) {
      end(slot, State::killed, reason, now);
    }
  }
}

void Scheduler::count_failure(std::size_t index, Clock::time_point now) {
  const AttemptRecord& attempt = attempts_[index];
  Kind& kind = kind_of(attempt.id.type);
  Task& task = task_of(attempt);
  if (++task.failed < kind.rules.max_attempts) {
    // The retry goes to the front of the queue, so that a job that is bound to fail does so soon.
    if (task.running == 0) kind.waiting.push_front(attempt.id.task);
  } else if (++kind.given_up * 100 > kind.rules.tolerated_percent * kind.tasks.size()) {
    fatal_attempt_ = index;
    stop(now);
  } else {
    kill_others(attempt, "its task has failed", now);
    orders_.push_back({Order::Kind::give_up, index});
    count_done(kind, now);
  }
}

void Scheduler::count_done(Kind& kind, Clock::time_point now) {
  ++kind.done;
  if (kind.type != TaskType::map) return;
  maps_finished_at_ = now;
  if (maps_.waiting.empty()) put_large_reduces_first();
}

void Scheduler::put_large_reduces_first() {
  double mean = 1;
  for (const Task& task : reduces_.tasks)
    mean += static_cast<double>(task.bytes) / static_cast<double>(reduces_.tasks.size());
  // Reduces of about the same size stay in partition order, so that the map outputs are read sequentially.
  std::ranges::stable_sort(reduces_.waiting, std::greater(), [&](std::uint32_t number) {
    const Task& task = reduces_.tasks[number];
    return std::pair(task.launched > 0, std::lround(static_cast<double>(task.bytes) / mean));
  });
}

}  // namespace faro::task_runner
