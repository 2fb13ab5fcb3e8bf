#include "task_runner/local/driver_link.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "os/process/process_tree.hpp"

namespace faro::task_runner {
namespace {

constexpr int heartbeat_ms = 50;
constexpr std::size_t most_events_at_once = 256;

[[noreturn]] void end_with_descendants() {
  os::kill_descendants();
  if (::getpgrp() == ::getpid()) ::kill(0, SIGKILL);
  std::_Exit(1);
}

}  // namespace

DriverLink::DriverLink(os::Descriptor socket)
    : channel_(std::move(socket)), listener_([this](const std::stop_token& stop) { listen(stop); }) {}

Message DriverLink::next_order() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return !orders_.empty(); });
  Message order = std::move(orders_.front());
  orders_.pop_front();
  return order;
}

void DriverLink::send(const Message& message) {
  const std::scoped_lock lock(mutex_);
  channel_.send(message);
  channel_.drain();
}

void DriverLink::watch(const TaskStatus* status) {
  const std::scoped_lock lock(mutex_);
  watched_ = status;
  reported_activity_ = 0;
}

std::vector<fetcher::MapEvent> DriverLink::next(std::stop_token stop) {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, stop, [&] { return given_events_ < events_.size(); });
  if (stop.stop_requested()) return {};
  const auto first = events_.begin() + static_cast<std::ptrdiff_t>(given_events_);
  const std::size_t count = std::min(events_.size() - given_events_, most_events_at_once);
  const auto last = first + static_cast<std::ptrdiff_t>(count);
  std::vector<fetcher::MapEvent> events(first, last);
  if (keeps_events_) {
    given_events_ += count;
  } else {
    events_.erase(first, last);
  }
  return events;
}

void DriverLink::report_fetch_failure(const shuffle_protocol::TaskAttemptId& map, const std::string& cause) {
  send(FetchFailure{map, cause});
}

void DriverLink::listen(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    pollfd interest = channel_.interest();
    lock.unlock();
    ::poll(&interest, 1, heartbeat_ms);
    lock.lock();
    for (Message& message : channel_.exchange()) receive(std::move(message));
    if (channel_.closed()) end_with_descendants();
    send_heartbeat();
  }
}

void DriverLink::receive(Message message) {
  if (const auto* const batch = std::get_if<MapEventBatch>(&message)) {
    events_.insert(events_.end(), batch->events.begin(), batch->events.end());
  } else {
    const auto* const assignment = std::get_if<Assignment>(&message);
    keeps_events_ = assignment != nullptr && assignment->keeps_events;
    if (!keeps_events_) events_.clear();
    given_events_ = 0;
    orders_.push_back(std::move(message));
  }
  arrived_.notify_all();
}

void DriverLink::send_heartbeat() {
  if (watched_ == nullptr) return;
  TaskStatus::Snapshot status = watched_->snapshot();
  if (std::exchange(reported_activity_, status.activity) == status.activity) return;
  channel_.send(Heartbeat{std::move(status)});
  channel_.drain();
}

}  // namespace faro::task_runner
