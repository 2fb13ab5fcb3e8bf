#include "cli/replay/partition_printing.hpp"

#include <array>

#include "cli/job_command.hpp"
#include "cli/replay/replay_server.hpp"
#include "cli/replay/replayed_job.hpp"

namespace faro::cli {

std::uint32_t named_partition(const Invocation& invocation, const ReplaySource& source) {
  return static_cast<std::uint32_t>(invocation.integer("--partition", 0, std::ssize(source.partitions) - 1));
}

void print_merged_partition(const Invocation& invocation, const ReplaySource& source) {
  const std::uint32_t partition = named_partition(invocation, source);
  const PrintFormat format = print_format(invocation);
  const task_runner::SortSpec spec = printing_spec(invocation, source, format);
  const auto& description = source.outputs.description;
  const auto value_sort = task_runner::value_sort_options(
      {.runs_commands = !description || !description->program}, invocation.settings);
  StandaloneTask task(invocation.settings);
  const ReplayServer server(source.outputs, std::array{partition}, spec, invocation.settings, task);
  os::File out = standard_output();
  RecordPrinter printer(format, spec.types, out);
  server.merge(partition, value_sort, [&](std::span<const Record> records) {
    for (const Record& record : records) printer.print(record);
  });
  printer.flush();
  if (invocation.has("--counters")) report_counters(invocation, task.status().snapshot().counters);
}

}  // namespace faro::cli
