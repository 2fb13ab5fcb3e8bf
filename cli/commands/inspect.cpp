#include <filesystem>
#include <optional>

#include "cli/command.hpp"
#include "cli/record_printer.hpp"
#include "cli/replay/found_files.hpp"
#include "cli/replay/job_summary.hpp"
#include "cli/replay/partition_printing.hpp"
#include "cli/replay/partition_spread.hpp"
#include "cli/spill_key.hpp"
#include "index_format/map_output.hpp"
#include "index_format/options.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "record/options.hpp"

namespace faro::cli {
namespace {

using namespace index_format;

void print_partition(Invocation& invocation, const std::shared_ptr<const os::File>& data,
                     const SpillRecord& index) {
  const auto partition =
      static_cast<std::size_t>(invocation.integer("--partition", 0, std::ssize(index) - 1));
  const conf::Settings& settings = invocation.settings;
  const PrintFormat format = print_format(invocation);
  const Expectation expected{.format = segment_format(settings, read_spill_key(invocation)),
                             .types = format == PrintFormat::hex ? record::declared_map_output_types(settings)
                                                                 : printed_types(settings, format)};
  // The checksum comes last, so a first pass keeps damaged records from being printed.
  check_segment(data, partition, index[partition], expected);

  os::File out = standard_output();
  RecordPrinter printer(format, expected.types, out);
  IFileReader reader = open_partition(data, partition, index[partition], expected);
  while (reader.refill()) {
    for (Record record; reader.try_next(record);) printer.print(record);
  }
  printer.flush();
}

void inspect_file(Invocation& invocation, const FoundOutput& output) {
  const auto data = std::make_shared<const os::File>(os::File::open(output.data));
  const SpillRecord index = read_index(output.index);
  if (invocation.has("--partition")) {
    apply_enclosing_description(output.data, invocation.settings);
    return print_partition(invocation, data, index);
  }
  standard_output().write(print_format(invocation) == PrintFormat::json
                              ? "{" + spread_json_fields(index, Offsets::shown) + "}\n"
                              : spread_table(index, Offsets::shown));
  check_layout(*data, index);
}

/// The one map output that `path` means: a file, the folder that a file.out lies in, or a map's folder in a
/// recording.
std::optional<FoundOutput> single_output(const std::string& path) {
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing) && !os::exists(path + "/file.out") &&
      !enclosing_description(path))
    return std::nullopt;
  const std::vector<FoundOutput> outputs = map_files_at(path).outputs;
  return outputs.size() == 1 ? std::optional(outputs.front()) : std::nullopt;
}

int inspect(Invocation& invocation) {
  if (print_format(invocation) == PrintFormat::hex && !invocation.has("--partition"))
    throw os::BadSettings("--format hex prints records: pick them with --partition N");
  const std::string path = invocation.value("PATH");
  if (const auto file = single_output(path)) {
    inspect_file(invocation, *file);
  } else if (const ReplaySource source = open_replay_source(invocation, path);
             invocation.has("--partition")) {
    print_merged_partition(invocation, source);
  } else {
    print_job_summary(invocation, source);
  }
  return 0;
}

}  // namespace

Command inspect_command() {
  return {
      .name = "inspect",
      .summary =
          "Show the partitions and the skew of a map output or of a whole job, or one partition's records.",
      .details =
          "For a job's folder it also shows the heaviest keys of the largest partition. A recording says how "
          "its records are read. For other map outputs, give the job's settings for the key and value "
          "classes and the codec, with -D or with --conf job.xml.",
      .parameters = {{.name = "PATH",
                      .help = "A file.out with its file.out.index beside it, or a folder as for faro replay.",
                      .required = true},
                     {.name = "--partition",
                      .value_name = "N",
                      .help = "Prints the records of this partition."},
                     format_parameter(),
                     spill_key_parameter()},
      .run = inspect};
}

}  // namespace faro::cli
