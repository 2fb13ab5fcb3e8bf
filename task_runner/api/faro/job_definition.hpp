#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats.hpp"
#include "index_format/group_source.hpp"

namespace faro {

using index_format::GroupSource;
using index_format::KeyOrder;

/// What a stage reads and writes in one task. A mapper's input has the reader's types.
struct StageTypes {
  RecordTypes input;
  RecordTypes output;
};

/// The types that one part of a job was written for. A null type accepts any.
struct TypeExpectation {
  /// As in "the reducer".
  std::string_view part;
  RecordTypes types;

  /// Throws, naming both types, unless `source` has these.
  void check(RecordTypes actual, std::string_view source) const;
};

/// A job as faro runs it, on serialised records. The Job builder fills it in from typed classes.
/// Each process of a job builds its own, so nothing is shared between tasks but settings and files.
struct JobDefinition {
  using MapStage = std::function<void(RecordSource&, RecordSink&, StageTypes, TaskContext&)>;
  using ReduceStage = std::function<void(GroupSource&, RecordSink&, StageTypes, TaskContext&)>;
  template <class Part>
  using Factory = std::function<std::unique_ptr<Part>(const Configuration&)>;

  /// The paths that a command line names.
  struct Paths {
    std::vector<std::string> inputs;
    std::string output;
  };

  std::string name;
  std::string description = {};
  std::string usage = "INPUT... OUTPUT";
  /// Reads the words after the job's name, and throws std::invalid_argument if they are wrong. If empty, they
  /// are inputs and then an output.
  std::function<Paths(std::span<const std::string> words, JobConfiguration&)> parse_arguments = {};
  /// Called once, before the job is planned.
  std::function<void(JobConfiguration&)> configure = {};
  /// Called once, when the splits and mapreduce.job.reduces are known. What it sets reaches every task.
  std::function<void(JobConfiguration&, std::span<const FileSplit>, FileSystem&)> survey_input = {};

  /// An empty stage passes its records on unchanged.
  MapStage map = {};
  ReduceStage reduce = {};
  /// Runs on sorted records, any number of times.
  ReduceStage combine = {};
  /// The same combiner as a fold, if it is one and its values all have `fold_value_size` bytes.
  std::function<void(std::span<char* const> accumulators, std::span<const char* const> values)> fold = {};
  std::size_t fold_value_size = 0;

  /// A null type is taken from the settings, or else is that of the stage's input.
  RecordTypes map_output = {};
  RecordTypes output = {};
  /// What the job's parts expect of the map output. They are checked before the job starts.
  std::vector<TypeExpectation> expectations = {};

  // Where one of these is empty, the settings decide, as in Hadoop.
  Factory<InputFormat> input_format = {};
  Factory<OutputFormat> output_format = {};
  Factory<index_format::Partitioner> partitioner = {};
  Factory<KeyOrder> sort_order = {};
  Factory<KeyOrder> grouping_order = {};
  Factory<KeyOrder> combiner_grouping_order = {};

  /// Partition by key ranges, found by running the mapper on a sample, so that the parts joined are sorted.
  bool sorts_totally = false;
  /// Follow Hadoop's old API, as Streaming does: its split rule, part-NNNNN names and grouping, and one file
  /// for each map.
  bool old_api = false;
  /// A job that then runs on this one's output, which is temporary, and writes the real one.
  std::shared_ptr<const JobDefinition> then = {};
};

}  // namespace faro
