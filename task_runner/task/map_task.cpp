#include "task_runner/task/map_task.hpp"

#include "task_runner/task/attempt.hpp"
#include "task_runner/task/joined_splits.hpp"
#include "task_runner/task/key_sample.hpp"
#include "task_runner/task/skipping/skipping_map.hpp"
#include "task_runner/task/task_variables.hpp"

namespace faro::task_runner {
namespace {

/// Passes on a split's records, counts them, and updates the map's progress.
class TrackedInput final : public RecordSource {
 public:
  /// The split's bytes are `before` to `before + length` of the map's `total`.
  TrackedInput(RecordReader& reader, TaskStatus& status, std::uint64_t before, std::uint64_t total)
      : reader_(reader),
        status_(status),
        before_(before),
        total_(static_cast<double>(std::max<std::uint64_t>(total, 1))) {}

  std::span<const Record> next() override {
    const std::span<const Record> batch = reader_.next();
    status_.set_progress(static_cast<double>(before_ + reader_.bytes_read()) / total_);
    records += batch.size();
    return batch;
  }

  [[nodiscard]] bool pads_values() const override { return reader_.pads_values(); }

  std::uint64_t records = 0;

 private:
  RecordReader& reader_;
  TaskStatus& status_;
  std::uint64_t before_;
  double total_;
};

/// Starting a command costs more than reading a small file, so the splits of one map share one.
bool shares_mapper(const JobRecipe& recipe, const MapInput& input) {
  return recipe.job.rules.runs_commands && recipe.job.map && input.size() > 1;
}

void map_splits(const JobRecipe& recipe, const TaskEnvironment& environment, const MapInput& input,
                RecordSink& out) {
  TaskStatus& status = environment.status;
  const std::uint64_t total = size_of(input);
  std::uint64_t done = 0;
  status.count("MAP_INPUT_RECORDS", 0);
  const auto format = recipe.make_input_format();
  const auto count = [&](const TrackedInput& tracked, const RecordReader& reader) {
    status.count("MAP_INPUT_RECORDS", tracked.records);
    status.count(counter_group::file_input, "BYTES_READ", reader.bytes_read());
  };
  if (shares_mapper(recipe, input)) {
    for (std::span<const FileSplit> rest = input; !rest.empty();) {
      JoinedSplits reader(*format, rest, environment.input);
      TrackedInput tracked(reader, status, done, total);
      Attempt context(recipe, environment, recipe.names_first_split ? &input.front() : nullptr);
      recipe.job.map(tracked, out, {reader.types(), recipe.sort.types}, context);
      count(tracked, reader);
      done += reader.bytes_read();
      rest = rest.subspan(reader.finished());
    }
    return;
  }
  for (const FileSplit& split : input) {
    const auto reader = format->open(split, environment.input);
    TrackedInput tracked(*reader, status, done, total);
    run_mapper(recipe, environment, split, reader->types(), tracked, out);
    count(tracked, *reader);
    done += split.length;
  }
}

}  // namespace

index_format::SpillRecord run_map_task(const JobRecipe& recipe, const TaskEnvironment& environment,
                                       const MapInput& input, const PlaceOutput& place) {
  // Streaming puts the task's variables in its commands' environment instead.
  std::optional<ScopedTaskVariables> variables;
  if (!recipe.job.rules.runs_commands) variables.emplace(recipe.variables.map.value());
  environment.status.enter(Phase::map);
  if (recipe.sample) {
    sample_keys(recipe, environment, input);
    return {};
  }
  const bool has_one_name =
      recipe.job.rules.runs_commands && !recipe.names_first_split ? input.size() == 1 : !input.empty();
  Attempt attempt(recipe, environment, has_one_name ? &input.front() : nullptr);
  // The output is opened only after the mapper's last try.
  const auto skipping = recipe.skip.map.applies_to(environment.attempt.attempt)
                            ? map_skipping(recipe, environment, input, shares_mapper(recipe, input))
                            : nullptr;
  const auto write_output = [&](RecordSink& out) {
    skipping ? skipping->write_output(out) : map_splits(recipe, environment, input, out);
    count_processed(recipe, environment);
  };
  const CollectorOptions& options = recipe.collector;
  if (options.partitions == 0) {
    const auto part = attempt.open_part(recipe.sort.types, "MAP_OUTPUT_RECORDS");
    write_output(*part);
    part->close();
    environment.status.count("SPILLED_RECORDS", 0);
    return {};
  }

  // A job's own partitioner may look at values, and a fold would have combined them before it runs.
  const bool may_fold = !recipe.job.partitioner || options.partitions == 1;
  Collector collector(
      {.options = options,
       .spec = attempt.sort_spec(),
       .partitioner = recipe.make_partitioner(attempt),
       .fold = may_fold ? BatchFold{recipe.job.fold_value_size, recipe.job.fold} : BatchFold{},
       .memory = environment.memory,
       .scratch = environment.scratch,
       .status = environment.status});
  write_output(collector);
  environment.status.enter(Phase::sort);
  return collector.finish(place);
}

}  // namespace faro::task_runner
