#include "task_runner/plan/key_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "codec/codec.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "os/error.hpp"
#include "record/options.hpp"
#include "task_runner/engine/map/range_partitioner.hpp"
#include "task_runner/plan/job_parts.hpp"
#include "task_runner/plan/partition_file.hpp"
#include "task_runner/plan/skip_options.hpp"

namespace faro::task_runner {
namespace {

// Sampling at many places matters for input that is already sorted, and sampling many keys for input that is
// not. These numbers balance the ranges within a few percent.
constexpr std::size_t places_per_range = 12;
constexpr std::size_t most_places = 2048;
constexpr std::size_t keys_per_range = 768;
constexpr std::size_t most_keys = 200'000;
constexpr std::size_t most_sample_bytes = std::size_t{32} << 20;
/// A sample is little work, and on a cluster each map costs a container.
constexpr std::size_t most_sampling_maps = 8;

constexpr std::array partitioner_settings{conf::formats.partitioner, conf::formats.mapred_partitioner};

bool has_key_ranges(const JobDefinition& job, const conf::Settings& settings) {
  const bool is_named = std::ranges::any_of(
      partitioner_settings, [&](const conf::Text& setting) { return settings.is_set(setting); });
  return is_named ? record::wants_total_order(settings) : job.sorts_totally;
}

/// Whether a split may start at any byte of an uncompressed file, and then starts with the next record.
bool reads_lines(const JobPlan& plan) {
  const std::string format = plan.tasks.settings.get(conf::input_output.input_format);
  return !plan.job.input_format && (format == "text" || format == "keyvalue");
}

/// Chooses those of `pieces` in which a sampling place falls, at a density of `places_per_byte`. A small
/// piece holds one place or none, and a file that cannot be split holds many. If they `are_lines`, a chosen
/// piece is moved to start at its place.
std::vector<FileSplit> spaced_pieces(const std::vector<FileSplit>& pieces, double places_per_byte,
                                     bool are_lines) {
  std::vector<FileSplit> chosen;
  // From the start of the current piece, as a share of the distance between two places.
  double to_next_place = 0;
  double files = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    FileSplit piece = pieces[i];
    // Files that are each in order, as the logs of several hosts are, would all give the same few keys if
    // their places were at the same offsets. Multiples of the golden ratio spread those most evenly.
    if (are_lines && piece.start == 0) to_next_place = std::fmod(files++ * std::numbers::phi, 1.0);
    const auto offset = static_cast<std::uint64_t>(to_next_place / places_per_byte);
    to_next_place -= static_cast<double>(piece.length) * places_per_byte;
    if (to_next_place >= 0) continue;
    to_next_place -= std::floor(to_next_place);

    const bool ends_file = i + 1 == pieces.size() || pieces[i + 1].start == 0;
    const bool is_small_file = piece.start == 0 && ends_file && piece.length <= largest_file_sampled_whole;
    if (are_lines && !is_small_file && !codec::codec_for_path(piece.path, {}) && offset < piece.length) {
      piece.start += offset;
      piece.length = std::min(piece.length, piece.length - offset + (ends_file ? 0 : pieces[i + 1].length));
    }
    chosen.push_back(std::move(piece));
  }
  return chosen;
}

SamplePlan plan_sample(const JobPlan& plan, const std::vector<FileSplit>& splits) {
  constexpr std::uint64_t smallest_piece = 4096;
  const TaskPlan& tasks = plan.tasks;
  const std::size_t places = std::min(tasks.reduces * places_per_range, most_places);
  const std::vector<FileSplit> pieces = cut_input(plan.job, visible_settings(tasks), *plan.input, 1,
                                                  std::max(size_of(splits) / places, smallest_piece));
  const auto tolerated_percent = static_cast<std::size_t>(tasks.settings.get(conf::jobs.map_failure_percent));
  SamplePlan sample{
      .rules = {.places_per_byte = static_cast<double>(places) /
                                   static_cast<double>(std::max<std::uint64_t>(size_of(pieces), 1)),
                .records_per_place = std::min(tasks.reduces * keys_per_range, most_keys) / places,
                .bytes_per_place = most_sample_bytes / places,
                .tolerates_failures =
                    tolerated_percent * tasks.maps >= 100 || skip_options(plan.job, tasks).map.is_on()}};
  const std::vector<FileSplit> chosen =
      spaced_pieces(pieces, sample.rules.places_per_byte, reads_lines(plan));
  sample.maps.resize(std::min({chosen.size(), tasks.maps, most_sampling_maps}));
  for (std::size_t i = 0; i < chosen.size() && !sample.maps.empty(); ++i)
    sample.maps[i * sample.maps.size() / chosen.size()].push_back(chosen[i]);
  return sample;
}

}  // namespace

void plan_partitions(JobPlan& plan, const std::vector<FileSplit>& splits) {
  const JobDefinition& job = plan.job;
  TaskPlan& tasks = plan.tasks;
  const conf::Settings& settings = tasks.settings;
  if (tasks.reduces < 2) return;
  if (job.partitioner) {
    for (const conf::Text& setting : partitioner_settings) {
      if (settings.is_set(setting))
        settings.refuse(setting, fmt::format("the job {} has its own", os::printable(job.name)));
    }
  } else if (!has_key_ranges(job, settings)) {
    record::partitioner_from(settings, *map_output_types(job, tasks).key, tasks.reduces);
  } else if (job.sorts_totally && tasks.scope == Scope::whole_job &&
             !settings.is_set(conf::map_side.partition_file)) {
    tasks.key_ranges.emplace();
    if (SamplePlan sample = plan_sample(plan, splits); !sample.maps.empty()) plan.sample = std::move(sample);
  } else {
    tasks.key_ranges = read_partition_file(job, tasks, *plan.input);
  }
}

JobPlan sampling_job(const JobPlan& plan) {
  const SamplePlan& sample = plan.sample.value();
  JobPlan sampling{.job = plan.job,
                   .tasks = plan.tasks,
                   .input = plan.input,
                   .maps = sample.maps,
                   .resources = plan.resources};
  sampling.tasks.sample = sample.rules;
  return sampling;
}

std::string sample_file_name(std::uint32_t map) { return fmt::format("faro-sample-{:05}", map); }

void settle_key_ranges(JobPlan& plan, const std::vector<std::string>& keys) {
  const auto order = make_key_orders(plan.job, plan.tasks).sort;
  plan.tasks.key_ranges = {.points =
                               pick_split_points({keys.begin(), keys.end()}, plan.tasks.reduces, *order)};
  plan.sample.reset();
}

JobDefinition::Factory<index_format::Partitioner> partitioner_factory(const JobDefinition& job,
                                                                      const TaskPlan& plan,
                                                                      const WritableType& key,
                                                                      std::shared_ptr<const KeyOrder> order) {
  if (plan.reduces < 2) return [](const Configuration&) { return nullptr; };
  if (job.partitioner) return job.partitioner;
  if (plan.key_ranges) {
    if (plan.key_ranges->compares_bytes) order = natural_order(key);
    return [points = plan.key_ranges->points, order](const Configuration&) {
      return range_partitioner(points, order);
    };
  }
  return [settings = plan.settings, &key, reduces = plan.reduces](const Configuration&) {
    return record::partitioner_from(settings, key, reduces);
  };
}

}  // namespace faro::task_runner
