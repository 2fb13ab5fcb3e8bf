#include "task_runner/report/counter_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <span>

#include "conf/text.hpp"
#include "os/error.hpp"
#include "record/java/text.hpp"

namespace faro::task_runner {
namespace {

struct Label {
  std::string_view name;
  std::string_view shown;
};

constexpr auto job_labels = std::to_array<Label>({
    {"NUM_FAILED_MAPS", "Failed map tasks"},
    {"NUM_FAILED_REDUCES", "Failed reduce tasks"},
    {"NUM_KILLED_MAPS", "Killed map tasks"},
    {"NUM_KILLED_REDUCES", "Killed reduce tasks"},
    {"TOTAL_LAUNCHED_MAPS", "Launched map tasks"},
    {"TOTAL_LAUNCHED_REDUCES", "Launched reduce tasks"},
    {"MILLIS_MAPS", "Total time spent by all map tasks (ms)"},
    {"MILLIS_REDUCES", "Total time spent by all reduce tasks (ms)"},
});

constexpr auto task_labels = std::to_array<Label>({
    {"MAP_INPUT_RECORDS", "Map input records"},
    {"MAP_OUTPUT_RECORDS", "Map output records"},
    {"MAP_SKIPPED_RECORDS", "Map skipped records"},
    {"MAP_OUTPUT_BYTES", "Map output bytes"},
    {"MAP_OUTPUT_MATERIALIZED_BYTES", "Map output materialized bytes"},
    {"SPLIT_RAW_BYTES", "Input split bytes"},
    {"COMBINE_INPUT_RECORDS", "Combine input records"},
    {"COMBINE_OUTPUT_RECORDS", "Combine output records"},
    {"REDUCE_INPUT_GROUPS", "Reduce input groups"},
    {"REDUCE_SHUFFLE_BYTES", "Reduce shuffle bytes"},
    {"REDUCE_INPUT_RECORDS", "Reduce input records"},
    {"REDUCE_OUTPUT_RECORDS", "Reduce output records"},
    {"REDUCE_SKIPPED_GROUPS", "Reduce skipped groups"},
    {"REDUCE_SKIPPED_RECORDS", "Reduce skipped records"},
    {"SPILLED_RECORDS", "Spilled Records"},
    {"SHUFFLED_MAPS", "Shuffled Maps "},
    {"FAILED_SHUFFLE", "Failed Shuffles"},
    {"MERGED_MAP_OUTPUTS", "Merged Map outputs"},
    {"CPU_MILLISECONDS", "CPU time spent (ms)"},
});

constexpr auto file_labels =
    std::to_array<Label>({{"BYTES_READ", "Bytes Read"}, {"BYTES_WRITTEN", "Bytes Written"}});

struct KnownGroup {
  Label label;
  std::span<const Label> counters;
};

// The trailing spaces in these titles are Hadoop's.
constexpr auto known_groups = std::to_array<KnownGroup>({
    {{counter_group::job, "Job Counters "}, job_labels},
    {{counter_group::task, "Map-Reduce Framework"}, task_labels},
    {{counter_group::shuffle_errors, "Shuffle Errors"}, {}},
    {{counter_group::file_input, "File Input Format Counters "}, file_labels},
    {{counter_group::file_output, "File Output Format Counters "}, file_labels},
});

ShownGroup show(std::string_view title, Counters::mapped_type values, std::span<const Label> labels) {
  ShownGroup group{.title = os::printable(title), .values = {}};
  for (const Label& label : labels) {
    if (const auto counter = values.extract(std::string(label.name)))
      group.values.emplace_back(label.shown, counter.mapped());
  }
  for (const auto& [name, value] : values) group.values.emplace_back(os::printable(name), value);
  return group;
}

/// JSON cannot hold bytes that are not UTF-8. Hadoop replaces them too.
std::string json_string(std::string_view text) {
  return boost::json::serialize(boost::json::string_view(record::with_valid_utf8(text)));
}

}  // namespace

std::vector<ShownGroup> shown_counters(const Counters& counters) {
  std::vector<ShownGroup> groups;
  Counters rest = counters;
  for (const KnownGroup& known : known_groups) {
    if (const auto group = rest.extract(std::string(known.label.name))) {
      groups.push_back(show(known.label.shown, group.mapped(), known.counters));
    }
  }
  for (const auto& [name, values] : rest) groups.push_back(show(name, values, {}));
  return groups;
}

std::string counters_as_text(const Counters& counters) {
  std::size_t count = 0;
  std::string lines;
  for (const ShownGroup& group : shown_counters(counters)) {
    count += group.values.size();
    lines += "\n\t" + group.title;
    for (const auto& [name, value] : group.values) lines += fmt::format("\n\t\t{}={}", name, value);
  }
  return fmt::format("Counters: {}{}", count, lines);
}

std::string counters_as_json(const Counters& counters) {
  Counters by_quoted_name;
  for (const auto& [group, values] : counters) {
    for (const auto& [name, value] : values)
      add(by_quoted_name, json_string(group), json_string(name), value);
  }
  std::vector<std::string> groups;
  for (const auto& [group, values] : by_quoted_name) {
    std::vector<std::string> lines;
    for (const auto& [name, value] : values) lines.push_back(fmt::format("\n    {}: {}", name, value));
    groups.push_back(fmt::format("\n  {}: {{{}\n  }}", group, conf::joined(lines, ",")));
  }
  return "{" + conf::joined(groups, ",") + "\n}\n";
}

}  // namespace faro::task_runner
