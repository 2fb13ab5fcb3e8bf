#include "cli/replay/other_sorts.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include "faro/detail/hadoop_types.hpp"
#include "index_format/map_output.hpp"
#include "index_format/options.hpp"
#include "os/file.hpp"
#include "record/options.hpp"
#include "task_runner/jobs/built_in.hpp"

namespace faro::cli {
namespace {

bool has_value_without_tab(const CountedOutput& output, const index_format::Expectation& expected) {
  const auto data = std::make_shared<const os::File>(os::File::open(output.data));
  const index_format::SpillRecord index = index_format::read_index(output.index);
  std::string value;
  for (std::size_t partition = 0; partition < index.size(); ++partition) {
    index_format::IFileReader reader = open_partition(data, partition, index[partition], expected);
    while (reader.refill()) {
      for (Record record; reader.try_next(record); value.clear()) {
        record::text_type.append_text(record.value, value);
        if (!value.empty() && value.front() != '\t') return true;
      }
    }
  }
  return false;
}

}  // namespace

bool is_another_sort(const JobDefinition& job, const ReplaySource& source, const conf::Settings& settings) {
  // A program may have a job of its own by that name.
  const JobDefinition sort = task_runner::sort_job();
  if (job.name != sort.name || job.description != sort.description) return false;
  const JobOutputs& outputs = source.outputs;
  if (outputs.description)
    return !outputs.description->program || outputs.description->program->job != sort.name;
  const RecordTypes types = record::map_output_types(settings);
  if (types.key != &record::text_type || types.value != &record::text_type || is_tez_job(outputs.job))
    return true;
  const index_format::Expectation expected{.format = index_format::segment_format(settings, source.spill_key),
                                           .types = types};
  return std::ranges::any_of(
      outputs.maps, [&](const CountedOutput& output) { return has_value_without_tab(output, expected); });
}

}  // namespace faro::cli
