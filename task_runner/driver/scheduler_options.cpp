#include "task_runner/driver/scheduler_options.hpp"

#include <algorithm>

namespace faro::task_runner {
namespace {

TaskRules task_rules(const conf::Settings& settings, const std::string& kind) {
  const auto number = [&](const std::string& key) {
    return static_cast<std::size_t>(std::max<std::int64_t>(settings.integer(key), 0));
  };
  const auto limit = [&](const std::string& key) { return number(key) == 0 ? SIZE_MAX : number(key); };
  return {.max_attempts = number("mapreduce." + kind + ".maxattempts"),
          .tolerated_percent = number("mapreduce." + kind + ".failures.maxpercent"),
          .speculates = settings.flag("mapreduce." + kind + ".speculative"),
          .most_running = std::min(limit("mapreduce.job.running." + kind + ".limit"),
                                   limit("mapreduce.local." + kind + ".tasks.maximum"))};
}

}  // namespace

SchedulerOptions scheduler_options(const conf::Settings& settings) {
  return {.map = task_rules(settings, "map"),
          .reduce = task_rules(settings, "reduce"),
          .slow_start = settings.real("mapreduce.job.reduce.slowstart.completedmaps"),
          .timeout = std::chrono::milliseconds(
              std::max<std::int64_t>(settings.integer("mapreduce.task.timeout"), 0))};
}

}  // namespace faro::task_runner
