#include "task_runner/chain/idle_cores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/yarn.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/plan/parallel_maps.hpp"

namespace faro::task_runner {
namespace {

using Seconds = std::chrono::duration<double>;
using shuffle_protocol::TaskType;

constexpr Seconds shortest_job(10);
/// A little over half, so that one busy core of two counts.
constexpr double most_busy_share = 0.55;

/// The time in which the maps ran, or the time after it, in which the reduces could work.
struct Period {
  Seconds length{};
  /// Of all attempts together.
  Seconds work{};
  Seconds longest_attempt{};
  std::uint32_t longest_task = 0;

  [[nodiscard]] Seconds unused(std::size_t cores) const { return length * static_cast<double>(cores) - work; }
  [[nodiscard]] bool waited_for_one_task() const { return longest_attempt > length / 2; }
};

Period period_of(const JobResult& job, TaskType type, Clock::time_point start) {
  Period period;
  for (const AttemptRecord& attempt : job.attempts) {
    if (attempt.id.type != type || attempt.end <= start) continue;
    const Seconds time = attempt.end - std::max(attempt.start, start);
    period.length = std::max<Seconds>(period.length, attempt.end - start);
    period.work += time;
    if (time <= period.longest_attempt) continue;
    period.longest_attempt = time;
    period.longest_task = attempt.id.task;
  }
  return period;
}

/// A task with threads or a pipeline keeps more cores busy than its one slot.
Seconds cpu_time(const Counters& counters) {
  const auto group = counters.find(counter_group::task);
  if (group == counters.end()) return {};
  const auto counter = group->second.find("CPU_MILLISECONDS");
  return std::chrono::milliseconds(counter == group->second.end() ? 0 : counter->second);
}

bool is_streaming(const conf::Settings& settings) { return settings.is_set(conf::streaming.input_dirs); }

bool lacks_parallel(const conf::Settings& settings) {
  return is_streaming(settings) && !settings.get(conf::streaming.parallel);
}

/// --parallel does not change a number of reduces that the user gave.
bool has_picked_reduces(const conf::Settings& settings) {
  return std::ranges::any_of(settings.entries(), [](const conf::Entry& entry) {
    return entry.key == conf::map_side.reduces.name && entry.source == "picked";
  });
}

/// The remedy if a setting kept `tasks` tasks, which are enough, from running at once.
std::optional<std::string> raise_limit(const JobResult& job, std::size_t tasks, std::size_t cores,
                                       std::initializer_list<conf::Integer> limits) {
  const std::size_t wanted = std::min(tasks, cores);
  for (const conf::Integer& limit : limits) {
    const std::int64_t most = job.settings.get(limit);
    if (most > 0 && static_cast<std::size_t>(most) < wanted)
      return fmt::format("-D {}={} would run more tasks at once", limit.name, cores);
  }
  if (job.outline.slots >= wanted) return std::nullopt;
  return fmt::format("-D faro.slots={} would run more tasks at once, if faro.memory has room for them",
                     cores);
}

std::optional<std::string> remedy_for_maps(const JobResult& job, const Period& maps, std::size_t cores) {
  const JobOutline& outline = job.outline;
  if (auto remedy =
          raise_limit(job, outline.maps, cores, {conf::jobs.running_map_limit, conf::jobs.local_map_limit}))
    return remedy;
  if (!maps.waited_for_one_task()) return std::nullopt;
  if (job.settings.get(conf::input_output.input_format) == "nline")
    return "More lines of input, or fewer lines for each map, would give more maps";
  if (combines_files(job.settings))
    return fmt::format("A smaller {} would give more maps", conf::input_output.max_split_size.name);
  // A job that tolerates failed maps keeps Hadoop's maps under --parallel too.
  if (!lacks_parallel(job.settings) || job.settings.get(conf::jobs.map_failure_percent) > 0)
    return fmt::format("Map {} ran longest; its input in several files would give more maps",
                       maps.longest_task);
  // --parallel leaves a small compressed file whole, and the sizes of single files are not known here.
  return outline.input_bytes > largest_small_file
             ? "--parallel would divide the input among more mappers"
             : "--parallel would divide the input among more mappers, unless it is a small compressed file";
}

std::optional<std::string> remedy_for_reduces(const JobResult& job, const Period& reduces,
                                              std::size_t cores) {
  const std::size_t count = job.outline.reduces;
  if (auto remedy =
          raise_limit(job, count, cores, {conf::jobs.running_reduce_limit, conf::jobs.local_reduce_limit}))
    return remedy;
  const bool is_skewed = count > 1 && reduces.longest_attempt > reduces.work * 0.75;
  if (count < cores && !is_skewed) {
    return fmt::format(
        "{}{}{} would divide the work among more reduces",
        lacks_parallel(job.settings) && has_picked_reduces(job.settings) ? "--parallel or " : "",
        is_streaming(job.settings) ? "-numReduceTasks " : "-D mapreduce.job.reduces=", cores);
  }
  if (!reduces.waited_for_one_task()) return std::nullopt;
  return fmt::format("Reduce {} ran longest; a combiner, or keys that spread more evenly, would shorten it",
                     reduces.longest_task);
}

}  // namespace

std::string idle_cores_advice(const JobResult& job, std::size_t cores) {
  const Seconds time = job.end - job.start;
  if (job.outcome != JobResult::Outcome::succeeded || time < shortest_job || cores < 2) return {};
  if (job.settings.get(conf::yarn.framework) == "yarn") return {};

  const Period maps = period_of(job, TaskType::map, job.start);
  const Period reduces =
      period_of(job, TaskType::reduce, job.start + std::chrono::duration_cast<Clock::duration>(maps.length));
  const double busy = std::max(maps.work + reduces.work, cpu_time(job.counters)) / time;
  if (busy > most_busy_share * static_cast<double>(cores)) return {};

  const bool maps_left_more = maps.unused(cores) >= reduces.unused(cores);
  const std::optional<std::string> remedy =
      maps_left_more ? remedy_for_maps(job, maps, cores) : remedy_for_reduces(job, reduces, cores);
  if (!remedy) return {};
  return fmt::format("Only {:.1f} of {} cores were busy on average. {}.", busy, cores, *remedy);
}

}  // namespace faro::task_runner
