#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conf/site_values.hpp"
#include "task_runner/plan/job_recipe.hpp"
#include "task_runner/task/task_environment.hpp"

namespace faro::task_runner {

/// What map and reduce attempts share: the context that the job's code sees, its combiner, and the part file.
///
/// Its settings are the job's, with mapreduce.job.id,
/// mapreduce.task.{id,attempt.id,partition,ismap,output.dir}, faro.task.{log,scratch}.dir and, for a map,
/// mapreduce.map.input.{file,start,length}.
class Attempt final : public TaskContext {
 public:
  /// `split` is null for a reduce.
  Attempt(const JobRecipe& recipe, const TaskEnvironment& environment, const FileSplit* split);

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const override {
    return settings_.find(key);
  }
  [[nodiscard]] bool is_from_site(std::string_view key) const override {
    return conf::is_from_site(settings_, key);
  }
  void increment(std::string_view group, std::string_view counter, std::int64_t amount) override;
  void set_status(std::string_view message) override;
  void progress() override;

  /// The job's SortSpec, with its combiner bound to this attempt.
  SortSpec sort_spec();
  /// `sorted` with each key's values in order. Null unless the job sorts its values.
  [[nodiscard]] std::unique_ptr<RecordSource> sort_values(RecordSource& sorted) const;
  /// The attempt's part file, created now or, if output is lazy, with its first record. close() adds the
  /// records to the task counter `counter`, and the bytes to BYTES_WRITTEN.
  std::unique_ptr<RecordWriter> open_part(RecordTypes types, std::string counter);

 private:
  const JobRecipe& recipe_;
  const TaskEnvironment& environment_;
  conf::Settings settings_;
};

/// Passes `input`, the records of `split`, which have `types`, through the job's mapper if it has one. The
/// mapper sees each split as a map of its own.
void run_mapper(const JobRecipe& recipe, const TaskEnvironment& environment, const FileSplit& split,
                RecordTypes types, RecordSource& input, RecordSink& out);

/// Writes the records of `next()`, until it gives none, as Hadoop's base Mapper and Reducer do.
template <class Next>
void pass_on(Next next, RecordSink& out) {
  for (std::span<const Record> records = next(); !records.empty(); records = next()) out.write_views(records);
}

}  // namespace faro::task_runner
