#include "task_runner/local/local_options.hpp"

#include <algorithm>
#include <cstdlib>

#include "conf/table/fetch.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/shuffle_security.hpp"
#include "conf/table/task.hpp"
#include "storage/local_disks.hpp"
#include "task_runner/local/loopback.hpp"

namespace faro::task_runner {
namespace {

std::string temporary_folder() {
  const char* const folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

/// The settings that maps and reduces each have.
struct TaskRuleSettings {
  const conf::Integer& max_attempts;
  const conf::Integer& failure_percent;
  const conf::Flag& speculative;
  const conf::Integer& running_limit;
  const conf::Integer& local_limit;
};

constexpr TaskRuleSettings map_settings{.max_attempts = conf::jobs.map_max_attempts,
                                        .failure_percent = conf::jobs.map_failure_percent,
                                        .speculative = conf::jobs.map_speculative,
                                        .running_limit = conf::jobs.running_map_limit,
                                        .local_limit = conf::jobs.local_map_limit};
constexpr TaskRuleSettings reduce_settings{.max_attempts = conf::jobs.reduce_max_attempts,
                                           .failure_percent = conf::jobs.reduce_failure_percent,
                                           .speculative = conf::jobs.reduce_speculative,
                                           .running_limit = conf::jobs.running_reduce_limit,
                                           .local_limit = conf::jobs.local_reduce_limit};

TaskRules task_rules(const conf::Settings& settings, const TaskRuleSettings& kind) {
  const auto number = [&](const conf::Integer& setting) {
    return static_cast<std::size_t>(std::max<std::int64_t>(settings.get(setting), 0));
  };
  const auto limit = [&](const conf::Integer& setting) {
    return number(setting) == 0 ? SIZE_MAX : number(setting);
  };
  return {.max_attempts = number(kind.max_attempts),
          .tolerated_percent = number(kind.failure_percent),
          .speculates = settings.get(kind.speculative),
          .most_running = std::min(limit(kind.running_limit), limit(kind.local_limit))};
}

SchedulerOptions scheduler_options(const JobPlan& plan) {
  const conf::Settings& settings = plan.tasks.settings;
  SchedulerOptions options{
      .map = task_rules(settings, map_settings),
      .reduce = task_rules(settings, reduce_settings),
      .slow_start = settings.get(conf::jobs.slow_start),
      .timeout = std::chrono::milliseconds(std::max<std::int64_t>(settings.get(conf::jobs.task_timeout), 0))};
  if (plan.tasks.picks.avoids_speculation) {
    if (!settings.is_set(conf::jobs.map_speculative)) options.map.speculates = false;
    if (!settings.is_set(conf::jobs.reduce_speculative)) options.reduce.speculates = false;
  }
  if (plan.tasks.sample && plan.tasks.sample->tolerates_failures) options.map.tolerated_percent = 100;
  return options;
}

/// The embedded server needs a loopback address.
bool reads_map_files(const conf::Settings& settings) {
  if (settings.get(conf::fetch.transport) == "local") return true;
  if (has_loopback() == false) {
    settings.refuse(conf::fetch.transport,
                    "this machine's loopback interface is down or lacks 127.0.0.1. Set it to local.");
  }
  return false;
}

std::size_t spill_key_size(const conf::Settings& settings) {
  if (!settings.get(conf::formats.encrypt_map_output)) return 0;
  return std::stoul(settings.get(conf::formats.spill_key_bits)) / 8;
}

}  // namespace

LocalOptions local_options(const JobPlan& plan) {
  const conf::Settings& settings = plan.tasks.settings;
  const std::string log_root = settings.get(conf::jobs.log_dir);
  return {.scheduling = scheduler_options(plan),
          .scratch_roots = scratch_roots(settings),
          .log_root = storage::local_path(log_root.empty() ? temporary_folder() : log_root),
          .stage = {.marks_success = settings.get(conf::jobs.mark_success),
                    .writing = storage::write_options(settings)},
          .spill_key_size = spill_key_size(settings),
          .reads_map_files = plan.tasks.reduces > 0 && reads_map_files(settings)};
}

std::vector<std::string> scratch_roots(const conf::Settings& settings) {
  std::vector<std::string> roots = settings.get(conf::jobs.local_dirs);
  if (roots.empty()) roots = {temporary_folder()};
  for (std::string& root : roots) root = storage::local_path(root);
  return roots;
}

conf::Settings without_cluster_settings(conf::Settings settings) {
  settings.correct(conf::shuffle_security.tls_enabled, std::nullopt);
  settings.correct(conf::shuffle_security.mac_algorithm, std::nullopt);
  settings.correct(conf::task.job_local_dir, std::nullopt);
  return settings;
}

RemoteClient::Properties client_properties(const conf::Settings& settings) {
  RemoteClient::Properties properties;
  for (const conf::Entry& entry : settings.entries())
    if (entry.has_value) properties.emplace(entry.key, entry.value);
  return properties;
}

}  // namespace faro::task_runner
