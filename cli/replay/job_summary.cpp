#include "cli/replay/job_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>

#include "cli/replay/heavy_keys.hpp"
#include "cli/replay/partition_spread.hpp"
#include "cli/replay/replay_server.hpp"
#include "cli/replay/replayed_job.hpp"
#include "conf/secrets.hpp"
#include "conf/table/formats.hpp"
#include "index_format/map_output.hpp"
#include "os/error.hpp"
#include "record/options.hpp"

namespace faro::cli {
namespace {

struct PartitionKeys {
  std::vector<HeavyKey> heaviest;
  std::uint64_t bytes = 0;
};

/// Whether the outputs are sound, and nothing says what their keys are.
bool lacks_only_key_settings(const ReplaySource& source, const task_runner::SortSpec& spec,
                             const conf::Settings& settings) {
  if (settings.is_set(conf::formats.map_output_key_class) || settings.is_set(conf::formats.sort_comparator))
    return false;
  const index_format::Expectation expected{.format = spec.format,
                                           .types = record::declared_map_output_types(settings)};
  return std::ranges::all_of(source.outputs.maps, [&](const CountedOutput& output) {
    return index_format::verify_map_output(output.data, output.index, expected).faults.empty();
  });
}

PartitionKeys weigh_keys(const Invocation& invocation, const ReplaySource& source, std::uint32_t partition) {
  const conf::Settings& settings = invocation.settings;
  const index_format::IndexRecord& lengths = source.partitions[partition];
  const std::uint64_t checksums = source.outputs.maps.size() * index_format::segment_checksum_size;
  // Tez stores nothing for an empty partition, and says itself whether a segment is compressed.
  const bool looks_compressed =
      lengths.part_length != lengths.raw_length + checksums && !is_tez_job(source.outputs.job);
  if (looks_compressed && !settings.is_set(conf::formats.compress_map_output)) {
    throw os::BadSettings(
        "the outputs are compressed: set mapreduce.map.output.compress and "
        "mapreduce.map.output.compress.codec");
  }
  // As for hex, the values' class need not be known.
  const task_runner::SortSpec spec = printing_spec(invocation, source, PrintFormat::hex);
  StandaloneTask task(settings);
  std::optional<ReplayServer> server;
  try {
    server.emplace(source.outputs, std::array{partition}, spec, settings, task);
  } catch (const os::CorruptData&) {
    if (!lacks_only_key_settings(source, spec, settings)) throw;
    throw os::BadSettings(
        "they are not Text in its own order: set mapreduce.map.output.key.class and "
        "mapreduce.job.output.key.comparator.class");
  }
  HeavyKeys keys(*spec.types.key, *spec.order);
  server->merge(partition, std::nullopt, [&](std::span<const Record> records) { keys.add(records); });
  std::vector<HeavyKey> heaviest = keys.finish();
  return {std::move(heaviest), keys.bytes()};
}

std::string heading(const ReplaySource& source) {
  const JobOutputs& outputs = source.outputs;
  const bool has_failed = outputs.description && outputs.description->outcome == "failed";
  const auto counted = [](std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  return fmt::format("{}{}: {}, {}\n", os::printable(outputs.job.empty() ? outputs.folder : outputs.job),
                     has_failed ? ", which failed" : "", counted(outputs.maps.size(), "map"),
                     counted(source.partitions.size(), "partition"));
}

std::string keys_table(std::size_t partition, const PartitionKeys& keys) {
  if (keys.heaviest.empty()) return {};
  std::string table = fmt::format("\nThe heaviest keys of partition {}:\n{:>13} {:>13}   share  key\n",
                                  partition, "records", "bytes");
  for (const HeavyKey& key : keys.heaviest) {
    const double share =
        static_cast<double>(key.bytes) / static_cast<double>(std::max<std::uint64_t>(keys.bytes, 1));
    table += fmt::format("{:>13} {:>13} {:6.1f}%  {}\n", key.records, key.bytes, 100 * share, key.text);
  }
  return table;
}

std::string keys_json(const PartitionKeys& keys) {
  boost::json::array rows;
  for (const HeavyKey& key : keys.heaviest)
    rows.emplace_back(boost::json::object{{"key", key.text}, {"records", key.records}, {"bytes", key.bytes}});
  return boost::json::serialize(rows);
}

}  // namespace

void print_job_summary(const Invocation& invocation, const ReplaySource& source) {
  const auto largest = static_cast<std::uint32_t>(PartitionSpread(source.partitions).largest);
  const bool is_json = print_format(invocation) == PrintFormat::json;
  os::File out = standard_output();
  // The table comes at once, since the keys may take long.
  if (!is_json) out.write(heading(source) + spread_table(source.partitions, Offsets::hidden));
  std::optional<PartitionKeys> keys;
  try {
    keys = weigh_keys(invocation, source, largest);
  } catch (const os::BadSettings& error) {
    fmt::print(stderr, "faro: the heaviest keys are not shown: {}\n", conf::without_secrets(error.what()));
  }
  if (is_json) {
    out.write(fmt::format(R"({{"maps":{},{},"largest":{},"heaviest_keys":{}}})", source.outputs.maps.size(),
                          spread_json_fields(source.partitions, Offsets::hidden), largest,
                          keys ? keys_json(*keys) : "null") +
              "\n");
  } else if (keys) {
    out.write(keys_table(largest, *keys));
  }
}

}  // namespace faro::cli
