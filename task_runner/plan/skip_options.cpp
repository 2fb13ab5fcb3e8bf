#include "task_runner/plan/skip_options.hpp"

#include <algorithm>

#include "conf/table/jobs.hpp"
#include "conf/table/skipping.hpp"

namespace faro::task_runner {
namespace {

std::uint64_t percent_of(std::uint64_t total, double percent) {
  return static_cast<std::uint64_t>(static_cast<double>(total) * percent / 100);
}

}  // namespace

std::uint64_t SkipOptions::most_for_task(std::uint64_t total) const {
  return is_standalone ? most_for_job(total) : std::max(percent_of(total, most_percent), few_records);
}

std::uint64_t SkipOptions::most_for_job(std::uint64_t total) const {
  return std::max(percent_of(total, most_percent), std::min(few_records, total / 2));
}

SkipOptions skip_options(const JobDefinition& job, const TaskPlan& plan) {
  const conf::Settings& settings = plan.settings;
  const auto rules = [&](const conf::Integer& most, const conf::Integer& attempts, const conf::Flag& counts) {
    if (settings.get(most) <= 0) return SkipRules{};
    // Copying records to a child process and back costs little beside a command, but more than C++ code does.
    const std::int64_t wanted =
        settings.get_if_set(conf::skipping.start_attempts).value_or(job.rules.runs_commands ? 0 : 1);
    const std::int64_t first = std::clamp<std::int64_t>(wanted, 0, settings.get(attempts) - 1);
    // Hadoop Streaming leaves the count of processed records to the script.
    return SkipRules{.most_adjacent = static_cast<std::uint64_t>(settings.get(most)),
                     .first_attempt = plan.scope == Scope::whole_job ? static_cast<std::uint32_t>(first) : 0,
                     .counts_processed = !job.rules.runs_commands && settings.get(counts)};
  };
  SkipOptions options;
  if (job.map) {
    options.map =
        rules(conf::skipping.max_records, conf::jobs.map_max_attempts, conf::skipping.counts_records);
  }
  if (job.reduce) {
    options.reduce =
        rules(conf::skipping.max_groups, conf::jobs.reduce_max_attempts, conf::skipping.counts_groups);
  }
  if (!options.is_on()) return options;

  options.most_percent = settings.get(conf::skipping.max_percent);
  options.timeout = std::chrono::milliseconds(settings.get(conf::jobs.task_timeout));
  options.is_standalone = plan.scope != Scope::whole_job;
  const std::string folder = settings.get(conf::skipping.folder);
  options.saves = folder != "none";
  if (options.saves) options.folder = folder;
  if (options.is_standalone && !options.folder.empty())
    settings.refuse(conf::skipping.folder, "a task that runs by itself saves skipped records in its output");
  return options;
}

}  // namespace faro::task_runner
