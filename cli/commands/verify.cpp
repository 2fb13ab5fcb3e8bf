#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/record_printer.hpp"
#include "cli/replay/replay_source.hpp"
#include "cli/replay/replayed_job.hpp"
#include "cli/spill_key.hpp"
#include "conf/table/formats.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "index_format/map_output.hpp"
#include "index_format/options.hpp"
#include "os/error.hpp"
#include "record/options.hpp"
#include "task_runner/recording/recording_options.hpp"

namespace faro::cli {
namespace {

using namespace index_format;

Expectation expectation_from(const conf::Settings& settings, const std::string& spill_key) {
  return {.format = segment_format(settings, spill_key),
          .knows_codec = settings.is_set(conf::formats.compress_map_output),
          .types = record::declared_map_output_types(settings)};
}

void expect_order(const conf::Settings& settings, Expectation& expected) {
  expected.knows_codec = true;
  expected.types.key =
      &record::type_from(settings, record::map_output_key_setting(settings), record::text_type);
  expected.order = record::key_order_from(settings, conf::formats.sort_comparator, *expected.types.key);
}

/// Prints each fault's first line at once, and prints each distinct piece of advice once, at the end.
class Tally {
 public:
  void add(const Verdict& verdict) {
    ++outputs_;
    damaged_ += verdict.faults.empty() ? 0 : 1;
    undecoded_ += verdict.records ? 0 : 1;
    partitions_ += verdict.partitions;
    bytes_ += verdict.bytes;
    records_ += verdict.records.value_or(0);
    for (const std::string& fault : verdict.faults) {
      const std::size_t line_end = std::min(fault.find('\n'), fault.size());
      fmt::print(stderr, "faro: {}\n", fault.substr(0, line_end));
      const std::string advice = fault.substr(line_end);
      if (std::ranges::find(advice_, advice) == advice_.end()) advice_.push_back(advice);
    }
  }

  /// For a fault of a recording as a whole.
  void add_fault(const std::string& fault) {
    fmt::print(stderr, "faro: {}\n", fault);
    has_other_fault_ = true;
  }

  /// Prints the summary, and returns the exit status.
  [[nodiscard]] int finish() const {
    if (damaged_ != 0) {
      fmt::print(stderr, "faro: {} of {} map outputs failed the check", damaged_, outputs_);
      for (const std::string& advice : advice_) fmt::print(stderr, "{}", advice);
      fmt::print(stderr, "\n");
      return 1;
    }
    if (has_other_fault_) return 1;
    standard_output().write(fmt::format("ok: {} map outputs, {} partitions, {} bytes{}\n", outputs_,
                                        partitions_, bytes_,
                                        undecoded_ == 0 ? fmt::format(", {} records", records_) : ""));
    if (undecoded_ != 0) {
      fmt::print(
          stderr,
          "faro: {} of them are compressed, and had only their checksums checked. To check their records "
          "too,\n  set mapreduce.map.output.compress and mapreduce.map.output.compress.codec.\n",
          undecoded_);
    }
    return 0;
  }

 private:
  std::uint64_t outputs_ = 0;
  std::uint64_t damaged_ = 0;
  std::uint64_t undecoded_ = 0;
  std::uint64_t partitions_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t records_ = 0;
  bool has_other_fault_ = false;
  std::vector<std::string> advice_;
};

/// Checks that every map has its output, and each of those as the description says that it was written.
void verify_recording(Invocation invocation, const std::string& key, const std::string& description_path,
                      Tally& tally) {
  const std::string folder = std::filesystem::path(description_path).parent_path();
  const JobOutputs outputs = recorded_outputs(description_path, find_map_files(folder));
  const task_runner::RecordingDescription& description = outputs.description.value();
  if (!outputs.missing.empty()) tally.add_fault(outputs.missing);
  task_runner::apply_description(description, description_path, invocation.settings);
  Expectation expected = expectation_from(invocation.settings, key);
  if (invocation.has("--order")) {
    const ReplaySource source{.outputs = outputs, .spill_key = key, .partitions = {}};
    const task_runner::SortSpec spec = printing_spec(invocation, source, PrintFormat::hex);
    expected.types = spec.types;
    expected.order = spec.order;
  }
  for (const CountedOutput& output : outputs.maps) {
    Verdict verdict = verify_map_output(output.data, output.index, expected);
    if (verdict.faults.empty() && verdict.partitions != description.reduces) {
      verdict.faults.push_back(fmt::format("{} has {} partitions, but the job has {} reduces",
                                           os::printable(output.index), verdict.partitions,
                                           description.reduces));
    }
    tally.add(verdict);
  }
}

void verify_file(const Invocation& invocation, const std::string& key, const FoundOutput& output,
                 Tally& tally) {
  if (output.name && is_tez_job(output.name->job)) {
    throw os::BadSettings(fmt::format(
        "{} is in Tez's format, which verify does not read. faro replay checks each partition that it reads.",
        os::printable(output.data)));
  }
  conf::Settings settings = invocation.settings;
  apply_enclosing_description(output.data, settings);
  Expectation expected = expectation_from(settings, key);
  if (invocation.has("--order")) expect_order(settings, expected);
  tally.add(verify_map_output(output.data, output.index, expected));
}

int verify(Invocation& invocation) {
  std::vector<std::string> descriptions;
  std::vector<FoundOutput> files;
  for (const std::string& path : invocation.values("PATH")) {
    const FoundFiles found = map_files_at(path);
    descriptions.insert(descriptions.end(), found.descriptions.begin(), found.descriptions.end());
    for (const FoundOutput& output : found.outputs) {
      const auto holds_output = [&](const std::string& description) {
        return output.data.starts_with(description.substr(0, description.rfind('/') + 1));
      };
      if (std::ranges::none_of(found.descriptions, holds_output)) files.push_back(output);
    }
  }
  // The key's file may be a pipe, which can be read only once.
  const std::string key = read_spill_key(invocation);
  Tally tally;
  for (const std::string& description : descriptions) verify_recording(invocation, key, description, tally);
  for (const FoundOutput& file : files) verify_file(invocation, key, file, tally);
  return tally.finish();
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Check map outputs for damage.",
          .details =
              "Checks each index, each partition's checksum and lengths, and the framing of the records. "
              "Compressed outputs need the codec's settings for the last of these. Key and value classes "
              "are checked if they are set. A recording gives these settings itself, and must have every "
              "map. Exit status 1 names each damaged file and partition.",
          .parameters = {{.name = "PATH",
                          .help = "A file.out, or a folder to search for them.",
                          .required = true,
                          .repeatable = true},
                         {.name = "--order",
                          .help = "Also checks that the keys are sorted by the job's comparator."},
                         spill_key_parameter()},
          .run = verify};
}

}  // namespace faro::cli
