#include "task_runner/task/attempt.hpp"

#include <fmt/core.h>

#include "conf/table/task.hpp"
#include "os/error.hpp"
#include "task_runner/engine/reduce/grouping.hpp"
#include "task_runner/engine/reduce/sorted_values.hpp"

namespace faro::task_runner {
namespace {

using shuffle_protocol::TaskType;

void set(conf::Settings& settings, const conf::Setting& setting, std::string value) {
  settings.set(setting, std::move(value), "the task");
}

struct CountedFile final : ByteSink {
  void write(std::string_view bytes) override {
    file->write(bytes);
    size += bytes.size();
    if (local_disks != nullptr) local_disks->count_written(bytes.size());
  }
  void close() override {}

  std::unique_ptr<ByteSink> file;
  std::uint64_t size = 0;
  /// Null on YARN, where Hadoop writes the file.
  const os::ScratchSpace* local_disks = nullptr;
};

class Part final : public RecordWriter {
 public:
  Part(const JobRecipe& recipe, const TaskEnvironment& environment, RecordTypes types, std::string counter)
      : recipe_(recipe), environment_(environment), types_(types), counter_(std::move(counter)) {
    if (!recipe.part.is_lazy) open();
  }

  void write(const RecordBatch& batch) override {
    if (admit(batch.records())) writer_->write(batch);
  }

  void write_views(std::span<const Record> records) override {
    if (admit(records)) writer_->write_views(records);
  }

  void close() override {
    if (writer_) {
      writer_->close();
      counted_.file->close();
    }
    environment_.status.count(counter_, records_);
    environment_.status.count(counter_group::file_output, "BYTES_WRITTEN", counted_.size);
  }

 private:
  /// Counts the records, and returns whether there are any.
  bool admit(std::span<const Record> records) {
    environment_.status.keep_alive();
    records_ += records.size();
    if (!records.empty() && !writer_) open();
    return !records.empty();
  }

  void open() {
    const std::string_view kind = recipe_.job.rules.has_plain_part_names       ? ""
                                  : environment_.attempt.type == TaskType::map ? "m-"
                                                                               : "r-";
    if (recipe_.part.is_local) counted_.local_disks = &environment_.scratch;
    counted_.file =
        environment_.create_output(fmt::format("{}-{}{:05}{}", recipe_.part.base_name, kind,
                                               environment_.attempt.task, recipe_.output_format->suffix()));
    writer_ = recipe_.output_format->open(counted_, types_);
  }

  const JobRecipe& recipe_;
  const TaskEnvironment& environment_;
  RecordTypes types_;
  std::string counter_;
  CountedFile counted_;
  std::unique_ptr<RecordWriter> writer_;
  std::uint64_t records_ = 0;
};

/// Says only what is true of all the map's records: nothing if they are from several splits, and no range if
/// they are a share of a dealt file.
void describe_input(const FileSplit* split, const DealtFiles& dealt_files, conf::Settings& settings) {
  for (const conf::Text& setting : {conf::task.input_file, conf::task.input_start, conf::task.input_length})
    settings.correct(setting, std::nullopt);
  if (split == nullptr) return;
  set(settings, conf::task.input_file, split->path.starts_with('/') ? "file:" + split->path : split->path);
  if (dealt_files.contains(split->path)) return;
  set(settings, conf::task.input_start, std::to_string(split->start));
  set(settings, conf::task.input_length, std::to_string(split->length));
}

}  // namespace

Attempt::Attempt(const JobRecipe& recipe, const TaskEnvironment& environment, const FileSplit* split)
    : recipe_(recipe), environment_(environment), settings_(recipe.settings) {
  const shuffle_protocol::TaskAttemptId& id = environment.attempt;
  set(settings_, conf::task.job_id, id.job.to_string());
  set(settings_, conf::task.task_id, id.task_id());
  set(settings_, conf::task.attempt_id, id.to_string());
  set(settings_, conf::task.partition, std::to_string(id.task));
  set(settings_, conf::task.is_map, id.type == TaskType::map ? "true" : "false");
  set(settings_, conf::task.output_dir, environment.output_folder);
  set(settings_, conf::task.log_dir, environment.log_folder);
  if (!environment.scratch.folders().empty())
    set(settings_, conf::task.scratch_dir, environment.scratch.folders().front());
  if (id.type == TaskType::map) describe_input(split, recipe.dealt_files, settings_);
}

void Attempt::increment(std::string_view group, std::string_view counter, std::int64_t amount) {
  environment_.status.count_for_user(group, counter, amount);
}

void Attempt::set_status(std::string_view message) { environment_.status.set_message(message); }

void Attempt::progress() { environment_.status.keep_alive(); }

SortSpec Attempt::sort_spec() {
  SortSpec spec = recipe_.sort;
  if (!recipe_.job.combine) return spec;
  spec.combine = [this](RecordSource& sorted, RecordSink& out) {
    const RecordTypes types = recipe_.sort.types;
    const auto in_order = sort_values(sorted);
    const auto groups =
        group(in_order ? *in_order : sorted, {.order = *recipe_.combiner_grouping_order,
                                              .types = types,
                                              .by_first_key = recipe_.job.rules.groups_by_first_key,
                                              .scratch = environment_.scratch,
                                              .format = recipe_.sort.format});
    recipe_.job.combine(*groups, out, {types, types}, *this);
  };
  return spec;
}

std::unique_ptr<RecordSource> Attempt::sort_values(RecordSource& sorted) const {
  if (!recipe_.value_sort) return nullptr;
  // The sort buffer or the shuffle has all of the task's memory, so this comes on top and must stay small.
  constexpr std::size_t mib = std::size_t{1} << 20;
  return with_sorted_values(sorted, {.spec = recipe_.sort,
                                     .by_text = recipe_.value_sort->by_text,
                                     .memory = std::clamp(environment_.memory.size() / 16, mib, 64 * mib),
                                     .scratch = environment_.scratch,
                                     .status = environment_.status});
}

std::unique_ptr<RecordWriter> Attempt::open_part(RecordTypes types, std::string counter) {
  return std::make_unique<Part>(recipe_, environment_, types, std::move(counter));
}

void run_mapper(const JobRecipe& recipe, const TaskEnvironment& environment, const FileSplit& split,
                RecordTypes types, RecordSource& input, RecordSink& out) {
  if (recipe.job.map) {
    Attempt context(recipe, environment, &split);
    recipe.job.map(input, out, {types, recipe.sort.types}, context);
  } else {
    TypeExpectation{"the map output", recipe.sort.types}.check(types, os::printable(split.path));
    pass_on([&] { return input.next(); }, out);
  }
}

}  // namespace faro::task_runner
