#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "task_runner/local/channel.hpp"

namespace faro::task_runner {

/// A worker's connection to its driver. A thread of its own receives messages and sends heartbeats, whatever
/// the job's code is doing. When the driver has gone, that thread kills this process and all of its
/// descendants. Thread-safe.
class DriverLink final : public fetcher::MapEvents {
 public:
  explicit DriverLink(os::Descriptor socket);

  /// Waits for a JobSetup or an Assignment.
  Message next_order();
  void send(const Message& message);
  /// Sends heartbeats from `status` from now on, or none if it is null.
  void watch(const TaskStatus* status);

  std::vector<fetcher::MapEvent> next(std::stop_token stop) override;
  void report_fetch_failure(const shuffle_protocol::TaskAttemptId& map, const std::string& cause) override;

 private:
  void listen(const std::stop_token& stop);
  void receive(Message message);
  void send_heartbeat();

  std::mutex mutex_;
  std::condition_variable_any arrived_;
  Channel channel_;
  std::deque<Message> orders_;
  /// How many of the events the running reduce has been given. Those are dropped unless `keeps_events_`.
  std::size_t given_events_ = 0;
  std::deque<fetcher::MapEvent> events_;
  bool keeps_events_ = false;
  const TaskStatus* watched_ = nullptr;
  std::uint64_t reported_activity_ = 0;
  std::jthread listener_;
};

}  // namespace faro::task_runner
