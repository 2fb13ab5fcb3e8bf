#pragma once

#include <exception>
#include <mutex>
#include <thread>

#include "conf/settings.hpp"
#include "fetcher/map_events.hpp"
#include "os/buffer.hpp"
#include "os/scratch.hpp"
#include "task_runner/engine/map/collector.hpp"
#include "task_runner/engine/status/task_status.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// What Hadoop reports about the attempt that it has started.
struct AttemptFacts {
  /// What the container has left for faro, in bytes.
  std::size_t memory = 0;
  /// Empty without encryption.
  std::string spill_key;
  std::vector<std::string> scratch_folders;

  static AttemptFacts ask(Host& host);
};

/// Throws CorruptData under Hadoop's local runner, whose ids are of another form.
shuffle_protocol::TaskAttemptId ask_attempt(Host& host);

/// Where Hadoop expects this map's output.
task_runner::PlaceOutput hosted_output(Host& host);

/// The TLS stores of a reduce, if Hadoop has opened them.
std::optional<shuffle_protocol::JavaStores> ask_java_stores(Host& host);

/// Sets those of faro's settings whose names start with `prefix` to the values that Hadoop has for them.
void take_settings(Host& host, std::string_view prefix, conf::Settings& settings);

/// An attempt's status, which a thread sends to Hadoop twice a second. If sending fails, the attempt is asked
/// to stop.
class RelayedStatus {
 public:
  RelayedStatus(Host& host, std::size_t most_counters);

  [[nodiscard]] task_runner::TaskStatus& status() { return status_; }
  /// Sends the status now. Throws what stopped the thread, if anything has.
  void send();

 private:
  void keep_sending(const std::stop_token& stop);

  Host& host_;
  std::stop_source stop_attempt_;
  task_runner::TaskStatus status_;
  std::mutex mutex_;
  std::uint64_t activity_sent_ = 0;
  std::exception_ptr failure_;
  std::jthread sender_;
};

/// The map completion events of the application master.
class RelayedMapEvents final : public fetcher::MapEvents {
 public:
  explicit RelayedMapEvents(Host& host) : host_(host) {}

  /// Asks Hadoop for the rest of what a shuffle needs.
  fetcher::ShuffleInput shuffle_input(const shuffle_protocol::JobId& job);

  std::vector<fetcher::MapEvent> next(std::stop_token stop) override;
  void report_fetch_failure(const shuffle_protocol::TaskAttemptId& map, const std::string& cause) override;

 private:
  Host& host_;
};

/// Applies the settings in which a cluster differs from one machine.
void pick_cluster_defaults(conf::Settings& settings);

/// Reads an attempt id from the next field. Throws CorruptData if the field is not one.
shuffle_protocol::TaskAttemptId attempt_in(Message& message);

}  // namespace faro::yarn
