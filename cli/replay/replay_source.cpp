#include "cli/replay/replay_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/spill_key.hpp"
#include "conf/site_values.hpp"
#include "conf/table/fetch.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/map_side.hpp"
#include "conf/text.hpp"
#include "index_format/map_output.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "record/options.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/recording/recording_options.hpp"

namespace faro::cli {
namespace {

/// What only the maps, or Hadoop's own tasks, would have acted on.
constexpr std::string_view unused_keys =
    "stream.map.streamprocessor stream.combine.streamprocessor mapred.mapper.class mapred.combiner.class "
    "mapred.map.runner.class mapreduce.job.partitioner.class mapred.partitioner.class "
    "mapreduce.job.combiner.group.comparator.class mapreduce.job.inputformat.class "
    "mapreduce.job.map.output.collector.class mapreduce.job.reduce.shuffle.consumer.plugin.class "
    "map.sort.class mapreduce.job.end-notification.url mapreduce.job.max.map";

/// In a job.xml, these name places on the cluster.
constexpr std::string_view cluster_keys =
    "fs.defaultFS fs.file.impl mapreduce.cluster.local.dir mapreduce.job.working.dir "
    "mapreduce.job.cache.files mapreduce.job.cache.archives mapreduce.framework.name";

conf::Settings settings_for_this_machine(const conf::Settings& given) {
  const auto lists = [](std::string_view keys, const conf::Entry& entry) {
    return std::ranges::count(conf::split(keys, " "), entry.key) > 0;
  };
  conf::Settings settings;
  for (conf::Entry& entry : given.entries()) {
    if (!lists(unused_keys, entry) && !(entry.is_from_site && lists(cluster_keys, entry)))
      settings.set(std::move(entry));
  }
  settings.replace(conf::fetch.transport, "http", "faro replay");
  return task_runner::without_cluster_settings(std::move(settings));
}

/// Hadoop takes a map's types from the job's output types unless they are set. The reducer may change those.
void settle_map_output_types(conf::Settings& settings) {
  const auto settle = [&](const conf::Text& own, const conf::Text& deciding) {
    if (settings.is_set(deciding)) settings.pick(own, settings.get(deciding), std::string(deciding.name));
  };
  settle(conf::formats.map_output_key_class, record::map_output_key_setting(settings));
  settle(conf::formats.map_output_value_class, record::map_output_value_setting(settings));
}

index_format::SpillRecord sum_partitions(const JobOutputs& outputs) {
  index_format::SpillRecord sums(outputs.description ? outputs.description->reduces : 0);
  std::string counted_in = outputs.description_path;
  for (const CountedOutput& output : outputs.maps) {
    const index_format::SpillRecord index = index_format::read_index(output.index);
    if (counted_in.empty()) {
      counted_in = output.index;
      sums.resize(index.size());
    }
    if (index.empty()) throw os::CorruptData(os::printable(output.index) + " has no partitions");
    if (index.size() != sums.size()) {
      throw os::CorruptData(fmt::format("{} has {} partitions, but {} has {}: they are not of one job",
                                        os::printable(output.index), index.size(), os::printable(counted_in),
                                        sums.size()));
    }
    index_format::check_layout(os::File::open(output.data), index);
    for (std::size_t partition = 0; partition < index.size(); ++partition) {
      sums[partition].raw_length += index[partition].raw_length;
      sums[partition].part_length += index[partition].part_length;
    }
  }
  return sums;
}

}  // namespace

ReplaySource open_replay_source(Invocation& invocation, const std::string& folder) {
  conf::Settings& settings = invocation.settings = settings_for_this_machine(invocation.settings);
  std::optional<std::uint64_t> maps;
  if (settings.is_set(conf::input_output.maps)) maps = settings.get(conf::input_output.maps);
  ReplaySource source{.outputs = job_outputs_in(folder, maps), .spill_key = {}, .partitions = {}};
  const JobOutputs& outputs = source.outputs;
  if (outputs.description) {
    task_runner::apply_description(*outputs.description, outputs.description_path, settings);
  } else {
    task_runner::drop_blank_classes(settings);
  }
  source.spill_key = read_spill_key(invocation);
  source.partitions = sum_partitions(outputs);

  const conf::Integer& reduces = conf::map_side.reduces;
  if (settings.is_set(reduces) && settings.get(reduces) != std::ssize(source.partitions))
    settings.refuse(reduces, fmt::format("the map outputs have {} partitions", source.partitions.size()));
  settings.replace(reduces, std::to_string(source.partitions.size()), "the map outputs");
  settings.replace(conf::input_output.maps, std::to_string(outputs.maps.size()), "the map outputs");
  settle_map_output_types(settings);
  return source;
}

void apply_enclosing_description(const std::string& path, conf::Settings& settings) {
  if (const auto description = enclosing_description(path))
    task_runner::apply_description(task_runner::read_description(*description), *description, settings);
}

}  // namespace faro::cli
