#include "task_runner/plan/task_sizes.hpp"

#include <algorithm>

#include "codec/codec.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/plan/engine_options.hpp"
#include "task_runner/plan/job_parts.hpp"
#include "task_runner/plan/parallel_tasks.hpp"
#include "task_runner/plan/settings_view.hpp"

namespace faro::task_runner {
namespace {

constexpr std::uint64_t mib = std::uint64_t{1} << 20;

/// What the user has decided about the number of tasks.
struct GivenSizes {
  std::optional<std::size_t> reduces;
  /// The user has fixed the splits, by their size or by an input format that counts lines.
  bool fixes_splits;
};

GivenSizes given_sizes(const conf::Settings& settings) {
  return {.reduces = settings.get_if_set(conf::map_side.reduces),
          .fixes_splits = settings.is_set(conf::input_output.min_split_size) ||
                          settings.is_set(conf::input_output.max_split_size) ||
                          settings.is_set(conf::input_output.local_block_size) ||
                          settings.get(conf::input_output.input_format) == "nline"};
}

/// An estimate of the bytes of records in a split, plus a fixed cost for opening a file.
std::uint64_t weight_of(const FileSplit& split, const codec::CodecOptions& codecs) {
  constexpr std::uint64_t usual_compression = 4;
  constexpr std::uint64_t opening = 4096;
  const bool is_compressed = codec::codec_for_path(split.path, codecs) != nullptr;
  return split.length * (is_compressed ? usual_compression : 1) + (split.start == 0 ? opening : 0);
}

/// The mean size of the first records of a few splits, or nothing.
std::optional<double> mean_record_size(InputFormat& format, const std::vector<FileSplit>& splits,
                                       FileSystem& files) {
  const std::size_t samples = std::min<std::size_t>(splits.size(), 4);
  double bytes = 0;
  double records = 0;
  try {
    for (std::size_t i = 0; i < samples; ++i) {
      const auto reader = format.open(splits[i * splits.size() / samples], files);
      // A line's offset is a key that is not in the file.
      const bool key_is_read = reader->types().key != &record::long_type;
      for (const Record& record : reader->next()) {
        bytes += static_cast<double>(record.value.size() + (key_is_read ? record.key.size() : 0));
        ++records;
      }
    }
  } catch (const std::exception&) {
    // Leave damaged input for its map to report, since the job may tolerate a failed map.
    return std::nullopt;
  }
  return records > 0 ? std::optional(bytes / records) : std::nullopt;
}

Workload estimate_work(const JobPlan& plan, InputFormat& format, const std::vector<FileSplit>& splits) {
  Workload work{.folds = plan.job.fold != nullptr};
  const codec::CodecOptions codecs = codec::codec_options(plan.tasks.settings);
  for (const FileSplit& split : splits) work.bytes += weight_of(split, codecs);
  if (work.bytes > mib && !work.folds && !plan.job.rules.keeps_hadoop_task_counts)
    work.record_size = mean_record_size(format, splits, *plan.input).value_or(work.record_size);
  return work;
}

/// Whether faro may cut and join the splits freely: the user has not sized them, they are byte ranges of
/// files, and the output does not depend on them.
bool may_pack_splits(const JobDefinition& job, const GivenSizes& given) {
  return !job.rules.keeps_hadoop_task_counts && !job.input_format && given.reduces != 0 &&
         !given.fixes_splits;
}

/// Packing a few small files gains nothing, and with one map each, the combiner's counters match Hadoop's.
bool is_worth_packing(const std::vector<FileSplit>& splits, const Workload& work) {
  return splits.size() > 8 || work.bytes > mib;
}

/// Cuts the input into pieces much smaller than a map, so that they can be divided evenly among the maps.
std::vector<MapInput> packed_maps(const JobPlan& plan, std::size_t maps, std::uint64_t input_bytes) {
  constexpr std::uint64_t pieces_per_map = 64;
  constexpr std::uint64_t smallest_piece = std::uint64_t{128} << 10;
  const std::uint64_t piece = std::max(input_bytes / maps / pieces_per_map, smallest_piece);
  const conf::Settings& settings = plan.tasks.settings;
  const codec::CodecOptions codecs = codec::codec_options(settings);
  return pack_splits(cut_input(plan.job, settings, *plan.input, piece, piece), maps,
                     [&](const FileSplit& split) { return weight_of(split, codecs); });
}

std::vector<MapInput> one_map_each(const std::vector<FileSplit>& splits) {
  std::vector<MapInput> maps;
  maps.reserve(splits.size());
  for (const FileSplit& split : splits) maps.push_back({split});
  return maps;
}

/// How much a map collects before it spills.
std::uint64_t spill_size(const JobPlan& plan) {
  const CollectorOptions options = collector_options(plan.tasks.settings, plan.tasks.picks);
  const auto buffer =
      static_cast<double>(std::min<std::uint64_t>(options.buffer_size, plan.resources.memory));
  return std::max(static_cast<std::uint64_t>(buffer * options.spill_percent), mib / 4);
}

/// Returns the number of reduces that suits the input.
std::size_t size_for_machine(JobPlan& plan, InputFormat& format, const std::vector<FileSplit>& splits,
                             const os::Machine& machine) {
  const ResourceLimits limits = resource_limits(plan.tasks.settings);
  const Workload work = estimate_work(plan, format, splits);
  Resources& resources = plan.resources = pick_resources(limits, machine, work);
  // The index cache uses only the memory that the indexes need, so a high limit is cheap. One that is too low
  // costs a read for each segment.
  if (!limits.memory) resources.index_cache = std::max(resources.index_cache, machine.memory / 8);
  plan.tasks.picks = {.slots = resources.slots,
                      .sort_buffer_mib = pick_sort_buffer_mib(resources.memory),
                      .spills_when_full = resources.slots >= machine.cores,
                      // Scripts may have side effects, so they get no speculative attempts unless the user
                      // asks.
                      .avoids_speculation = plan.job.rules.runs_commands};

  if (may_pack_splits(plan.job, given_sizes(plan.tasks.settings)) && is_worth_packing(splits, work)) {
    plan.maps = packed_maps(plan, pick_maps(work, resources.slots, spill_size(plan)), size_of(splits));
  } else {
    plan.maps = one_map_each(splits);
    // The length of a split of the job's own format may mean anything.
    if (!plan.job.input_format) std::ranges::stable_sort(plan.maps, std::greater(), size_of);
  }
  const std::uint64_t shuffle_buffer =
      limits.shuffle_buffer == 0 ? resources.memory
                                 : std::clamp(limits.shuffle_buffer, mib, std::max(resources.memory, mib));
  return pick_reduces(work, resources.slots, shuffle_buffer);
}

/// Takes the driver's records of a job with very many tasks or files out of the workers' part of faro.memory.
void leave_room_for_records(JobPlan& plan, std::size_t splits) {
  constexpr std::uint64_t bytes_per_record = 1024;
  // pick_resources() has left the driver this much for them.
  constexpr std::uint64_t allowed_for = 8 * mib;
  constexpr std::uint64_t smallest_buffer = 4 * mib;
  Resources& resources = plan.resources;
  const std::uint64_t needed = (std::max(splits, plan.tasks.maps) + plan.tasks.reduces) * bytes_per_record;
  if (needed <= allowed_for || resources.memory <= smallest_buffer) return;
  const std::uint64_t cut =
      std::min((needed - allowed_for) / resources.slots, resources.memory - smallest_buffer);
  resources.memory = (resources.memory - cut) / mib * mib;
  plan.tasks.picks.sort_buffer_mib = pick_sort_buffer_mib(resources.memory);
}

/// One map for each of Hadoop's splits. Returns one reduce for each GiB of input.
std::size_t size_for_cluster(JobPlan& plan, const std::vector<FileSplit>& splits) {
  constexpr std::uint64_t most_reduces = 1000;
  plan.maps = one_map_each(splits);
  return std::min(1 + (size_of(splits) >> 30), most_reduces);
}

}  // namespace

std::vector<FileSplit> size_tasks(JobPlan& plan, const std::optional<os::Machine>& machine) {
  const conf::Settings& settings = plan.tasks.settings;
  const auto format = make_input_format(plan.job, settings);
  std::vector<FileSplit> splits = format->splits(*plan.input, SettingsReader(settings));
  std::size_t reduces =
      machine ? size_for_machine(plan, *format, splits, *machine) : size_for_cluster(plan, splits);
  if (combines_files(settings)) {
    plan.maps = combined_maps(settings, *plan.input);
    std::ranges::stable_sort(plan.maps, std::greater(), size_of);
  }
  if (is_parallel(plan)) {
    const codec::CodecOptions codecs = codec::codec_options(settings);
    reduces = size_parallel_tasks(plan, splits, reduces,
                                  [&](const FileSplit& split) { return weight_of(split, codecs); });
  } else if (plan.job.rules.keeps_hadoop_task_counts) {
    reduces = 1;
  }
  plan.tasks.maps = plan.maps.size();
  plan.tasks.reduces = given_sizes(settings).reduces.value_or(reduces);
  if (machine && resource_limits(settings).memory) leave_room_for_records(plan, splits.size());
  return splits;
}

}  // namespace faro::task_runner
