#include "yarn/relay/hosted_attempt.hpp"

#include <fmt/core.h>

#include <array>
#include <condition_variable>

#include "conf/setting.hpp"
#include "conf/site_values.hpp"
#include "conf/table/fetch.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "yarn/relay/service_pipe.hpp"

namespace faro::yarn {
namespace {

using namespace std::chrono_literals;
using fetcher::MapEvent;

/// False if a stop was requested before the time had passed.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

MapEvent::Status event_status(std::string_view name) {
  if (name == "SUCCEEDED") return MapEvent::Status::succeeded;
  if (name == "KILLED") return MapEvent::Status::killed;
  if (name == "OBSOLETE") return MapEvent::Status::obsolete;
  return name == "TIPFAILED" ? MapEvent::Status::tip_failed : MapEvent::Status::failed;
}

std::vector<MapEvent> events_in(Message answer) {
  std::vector<MapEvent> events;
  while (answer.has_more()) {
    events.push_back({.attempt = attempt_in(answer),
                      .status = event_status(answer.text()),
                      .server = answer.text(),
                      .run_time = std::chrono::milliseconds(answer.number())});
  }
  return events;
}

}  // namespace

shuffle_protocol::TaskAttemptId attempt_in(Message& message) {
  const std::string text = message.text();
  const auto id = shuffle_protocol::TaskAttemptId::parse(text);
  if (!id) throw os::CorruptData(fmt::format("{} is no attempt of a YARN job", os::printable(text)));
  return *id;
}

AttemptFacts AttemptFacts::ask(Host& host) {
  host.check_version();
  Message answer = host.call("task");
  return {.memory = answer.size(), .spill_key = answer.text(), .scratch_folders = answer.texts()};
}

shuffle_protocol::TaskAttemptId ask_attempt(Host& host) {
  Message answer = host.call("attempt");
  return attempt_in(answer);
}

task_runner::PlaceOutput hosted_output(Host& host) {
  return [&host](const std::string& scratch_file) -> task_runner::MapOutputFiles {
    Message answer = host.call("map-output", scratch_file);
    return {.data = answer.text(), .index = answer.text()};
  };
}

std::optional<shuffle_protocol::JavaStores> ask_java_stores(Host& host) {
  Message answer = host.call("tls-stores");
  return stores_in(answer);
}

void take_settings(Host& host, std::string_view prefix, conf::Settings& settings) {
  Message request("settings");
  for (const conf::Section& section : conf::table()) {
    for (const conf::Setting& setting : section.settings)
      if (setting.name.starts_with(prefix)) request.add(setting.name);
  }
  for (Message answer = host.call(request); answer.has_more();)
    settings.set({.key = answer.text(), .value = answer.text(), .source = "job.xml", .is_from_site = true});
  conf::finish_loading(settings);
}

void pick_cluster_defaults(conf::Settings& settings) {
  // Hadoop's delay: long enough for a NodeManager to restart before its maps are reported lost.
  settings.pick(conf::fetch.first_retry_delay, "13000");
}

RelayedStatus::RelayedStatus(Host& host, std::size_t most_counters)
    : host_(host),
      status_(stop_attempt_.get_token(), most_counters),
      sender_([this](const std::stop_token& stop) { keep_sending(stop); }) {}

void RelayedStatus::send() {
  constexpr std::array phase_names{"map", "shuffle", "sort", "reduce"};
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  const task_runner::TaskStatus::Snapshot now = status_.snapshot();
  const auto phase = now.phases.empty() ? task_runner::Phase::map : now.phases.back().phase;
  const bool is_active = std::exchange(activity_sent_, now.activity) != now.activity;
  Message request("status", phase_names.at(static_cast<std::size_t>(phase)),
                  static_cast<std::int64_t>(now.progress * progress_scale), is_active ? 1 : 0, now.message);
  for (const auto& [group, values] : now.counters)
    for (const auto& [name, value] : values) request.add(group, name, value);
  host_.call(request);
}

void RelayedStatus::keep_sending(const std::stop_token& stop) {
  try {
    while (sleep_for(500ms, stop)) send();
  } catch (const std::exception&) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    stop_attempt_.request_stop();
  }
}

fetcher::ShuffleInput RelayedMapEvents::shuffle_input(const shuffle_protocol::JobId& job) {
  Message answer = host_.call("shuffle");
  return {.job = job,
          .secret = answer.text(),
          .maps = answer.size(),
          .events = *this,
          .ask_java_stores = [&host = host_] { return ask_java_stores(host); }};
}

std::vector<MapEvent> RelayedMapEvents::next(std::stop_token stop) {
  // Poll at the rate of Hadoop's own reducers, which the application master is sized for.
  constexpr int most_failures = 10;
  for (int failures = 0; !stop.stop_requested(); sleep_for(failures == 0 ? 1s : 5s, stop)) {
    try {
      if (auto events = events_in(host_.call("events")); !events.empty()) return events;
      failures = 0;
    } catch (const os::Error&) {
      if (++failures == most_failures) throw;
    }
  }
  return {};
}

void RelayedMapEvents::report_fetch_failure(const shuffle_protocol::TaskAttemptId& map,
                                            const std::string& cause) {
  os::log(os::LogLevel::warning, fmt::format("reporting {} as lost: {}", map.to_string(), cause));
  host_.call("fetch-failed", map.to_string());
}

}  // namespace faro::yarn
