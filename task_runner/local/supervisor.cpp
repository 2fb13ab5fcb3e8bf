#include "task_runner/local/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "storage/committer.hpp"

namespace faro::task_runner {
namespace {

using shuffle_protocol::TaskType;
using Status = fetcher::MapEvent::Status;

/// So many take about a megabyte in each worker.
constexpr std::size_t most_kept_events = 4096;

std::string describe_input(const MapInput& input, const DealtFiles& dealt_files) {
  const FileSplit& first = input.front();
  if (const auto dealt = dealt_files.find(first.path); dealt != dealt_files.end()) {
    return fmt::format("{}, share {} of {}", os::printable(first.path),
                       dealt->second.share_at(first.start) + 1, dealt->second.shares());
  }
  const std::string more = input.size() > 1 ? fmt::format(", and {} more", input.size() - 1) : "";
  return fmt::format("{}, bytes {}-{}{}", os::printable(first.path), first.start, first.start + first.length,
                     more);
}

}  // namespace

Supervisor::Supervisor(Parts parts)
    : parts_(std::move(parts)),
      scheduler_(parts_.result.outline, parts_.scheduling),
      events_sent_(parts_.plan.resources.slots),
      is_measured_(parts_.plan.maps.size()) {
  for (std::size_t map = 0; map < parts_.plan.maps.size(); ++map) {
    scheduler_.add_input(TaskType::map, map, size_of(parts_.plan.maps[map]));
  }
  parts_.result.partition_bytes.resize(parts_.plan.reduces_to_run());
}

void Supervisor::run() {
  try {
    run_to_end();
  } catch (...) {
    parts_.workers.kill_all();
    shut_down();
    throw;
  }
  shut_down();
}

void Supervisor::run_to_end() {
  // Timeouts and speculation must be checked even while no message arrives.
  constexpr std::chrono::milliseconds tick(100);
  for (;;) {
    for (const Scheduler::Order& order : scheduler_.advance(Clock::now())) carry_out(order);
    if (const AttemptRecord* const fatal_attempt = scheduler_.fatal_attempt())
      throw os::Error(describe_failure(*fatal_attempt));
    show_progress();
    if (scheduler_.finished()) return;
    send_map_events();
    const Clock::time_point before = Clock::now();
    std::vector<WorkerPool::Report> reports = parts_.workers.listen(parts_.interrupts.descriptor(), tick);
    if (const Clock::duration waited = Clock::now() - before; waited > 10 * tick)
      scheduler_.on_paused(waited);
    parts_.interrupts.check();
    for (WorkerPool::Report& report : reports) handle_message(report.slot, std::move(report.message));
  }
}

void Supervisor::shut_down() {
  scheduler_.stop(Clock::now());
  JobResult& result = parts_.result;
  std::deque<AttemptRecord> attempts = std::move(scheduler_).take_attempts();
  result.attempts.assign(std::move_iterator(attempts.begin()), std::move_iterator(attempts.end()));
  result.counters = total_counters(result.attempts);
  for (const AttemptRecord& attempt : result.attempts)
    if (attempt.state == AttemptRecord::State::succeeded) counters_.add_to(result.counters, attempt.id);
}

void Supervisor::handle_message(std::size_t slot, Message message) {
  if (scheduler_.running_in(slot) == nullptr) return;
  if (auto* const heartbeat = std::get_if<Heartbeat>(&message)) {
    heartbeat->status.counters.clear();
    scheduler_.on_status(slot, std::move(heartbeat->status), Clock::now());
  } else if (const auto* const failure = std::get_if<FetchFailure>(&message)) {
    scheduler_.on_output_lost(failure->map, failure->cause, Clock::now());
  } else {
    handle_attempt_end(slot, std::get<AttemptEnd>(std::move(message)));
  }
}

void Supervisor::handle_attempt_end(std::size_t slot, AttemptEnd end) {
  const shuffle_protocol::TaskAttemptId id = scheduler_.running_in(slot)->id;
  const Clock::time_point now = Clock::now();
  const Counters counters = std::exchange(end.status.counters, {});
  if (!counters.empty()) scheduler_.on_status(slot, std::move(end.status), now);
  if (end.outcome != AttemptEnd::Outcome::succeeded) {
    // Another attempt would only repeat a long search.
    if (tells_of_too_many_bad(end.error)) return scheduler_.on_failed_for_good(slot, end.error, now);
    scheduler_.on_failed(slot, end.error, now);
    if (end.outcome == AttemptEnd::Outcome::refused) throw os::BadSettings(end.error);
    return;
  }
  if (id.type == TaskType::map && !is_measured_[id.task]) {
    is_measured_[id.task] = true;
    skip_check_.add(parts_.plan.maps[id.task], counters);
    for (std::size_t partition = 0; partition < end.partition_bytes.size(); ++partition) {
      parts_.result.partition_bytes.at(partition) += end.partition_bytes[partition];
      scheduler_.add_input(TaskType::reduce, partition, end.partition_bytes[partition]);
    }
  }
  counters_.set(id, counters);
  scheduler_.on_succeeded(slot, now);
}

void Supervisor::carry_out(const Scheduler::Order& order) {
  using Kind = Scheduler::Order::Kind;
  const AttemptRecord& attempt = scheduler_.attempts()[order.attempt];
  const bool is_map = attempt.id.type == TaskType::map;
  const bool keeps_events = parts_.plan.maps.size() <= most_kept_events;
  switch (order.kind) {
    case Kind::start:
      if (!keeps_events || !parts_.workers.is_set_up(attempt.slot)) events_sent_[attempt.slot] = 0;
      parts_.workers.send(
          attempt.slot,
          Assignment{attempt.id, is_map ? parts_.plan.maps[attempt.id.task] : MapInput(), keeps_events});
      break;
    case Kind::commit:
      commit(attempt);
      break;
    case Kind::abort:
    case Kind::withdraw:
      if (order.kind == Kind::abort) parts_.workers.kill(attempt.slot);
      if (order.kind == Kind::withdraw) announce(attempt, Status::obsolete);
      parts_.folders.discard(attempt.id);
      if (attempt.state == AttemptRecord::State::failed) parts_.observer.on_attempt_failed(attempt);
      break;
    case Kind::give_up:
      if (is_map) announce(attempt, Status::tip_failed);
      parts_.result.warnings.push_back(fmt::format(
          "the output lacks the records of a task, as mapreduce.{}.failures.maxpercent allows: {}",
          is_map ? "map" : "reduce", describe_failure(attempt)));
      break;
  }
}

void Supervisor::commit(const AttemptRecord& attempt) {
  const std::string folder = parts_.folders.output_of(attempt.id);
  parts_.sync.add_files_in(folder);
  const std::vector<std::string> replaced = storage::commit_files(folder, parts_.output);
  remove_attempt_folder(folder, parts_.plan.job.rules);
  if (!replaced.empty()) {
    parts_.result.warnings.push_back(
        fmt::format("{} replaced the output file {}, which was already committed", task_name(attempt.id),
                    os::printable(replaced.front())));
  }
  if (attempt.id.type == TaskType::map) announce(attempt, Status::succeeded);
}

void Supervisor::announce(const AttemptRecord& attempt, Status status) {
  events_.push_back({&attempt, status});
}

fetcher::MapEvent Supervisor::in_full(const Event& event) const {
  const AttemptRecord& attempt = *event.attempt;
  return {.attempt = attempt.id,
          .status = event.status,
          .server = parts_.server.empty() ? "this machine" : parts_.server,
          .folder = parts_.server.empty() ? parts_.folders.map_output_of(attempt.id) : "",
          .run_time = std::chrono::duration_cast<std::chrono::milliseconds>(attempt.end - attempt.start)};
}

void Supervisor::send_map_events() {
  for (std::size_t slot = 0; slot < events_sent_.size(); ++slot) {
    const AttemptRecord* const attempt = scheduler_.running_in(slot);
    if (attempt == nullptr || attempt->id.type != TaskType::reduce) continue;
    // A batch at a time, as the worker takes them, so that no slot queues a copy of all the events.
    constexpr std::size_t batch_size = 256;
    for (std::size_t& sent = events_sent_[slot]; sent < events_.size() && !parts_.workers.is_sending(slot);) {
      MapEventBatch batch;
      while (sent < events_.size() && batch.events.size() < batch_size)
        batch.events.push_back(in_full(events_[sent++]));
      parts_.workers.send(slot, std::move(batch));
    }
  }
}

void Supervisor::show_progress() {
  const auto whole_percent = [](double share) { return std::floor(share * 100) / 100; };
  const JobProgress exact = scheduler_.progress();
  const JobProgress progress{.map = whole_percent(exact.map), .reduce = whole_percent(exact.reduce)};
  if (std::exchange(shown_, progress) != progress) parts_.observer.on_progress(progress);
}

std::string Supervisor::describe_failure(const AttemptRecord& last) const {
  const auto failures = std::ranges::count_if(scheduler_.attempts(), [&](const AttemptRecord& attempt) {
    return attempt.state == AttemptRecord::State::failed && attempt.id.type == last.id.type &&
           attempt.id.task == last.id.task;
  });
  const bool is_map = last.id.type == TaskType::map;
  return fmt::format(
      "{} failed{}{}\n  {}", task_name(last.id), failures > 1 ? fmt::format(" {} times", failures) : "",
      is_map ? " (" + describe_input(parts_.plan.maps[last.id.task], parts_.plan.tasks.dealt_files) + ")"
             : "",
      last.error);
}

}  // namespace faro::task_runner
