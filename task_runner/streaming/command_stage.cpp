#include "task_runner/streaming/command_stage.hpp"

#include <fmt/core.h>

#include <cstring>

#include "conf/table/streaming.hpp"
#include "conf/table/task.hpp"
#include "os/error.hpp"
#include "task_runner/shipping/command_words.hpp"
#include "task_runner/streaming/diagnosis.hpp"
#include "task_runner/streaming/exchange.hpp"
#include "task_runner/task/skipping/blameless_failure.hpp"

namespace faro::task_runner {
namespace {

/// Linux starts no program that has a longer entry in its environment.
constexpr std::size_t longest_variable = (std::size_t{128} << 10) - 2;

class NoRecords final : public RecordSource, public RecordSink {
 public:
  std::span<const Record> next() override { return {}; }
  void write(const RecordBatch& /*batch*/) override {}
};

class CountedSink final : public RecordSink {
 public:
  explicit CountedSink(RecordSink& sink) : sink_(sink) {}

  void write(const RecordBatch& batch) override {
    records_ += std::ssize(batch.records());
    sink_.write(batch);
  }
  [[nodiscard]] std::int64_t records() const { return records_; }

 private:
  RecordSink& sink_;
  std::int64_t records_ = 0;
};

std::string describe_unread_input(Role role, const UnreadInput& error) {
  return fmt::format(
      "ended with {} and left more than {} KiB of its input unread\n"
      "  If it is a pipeline, an earlier command in it may have failed. If it means to stop early, have it "
      "drop "
      "the rest, as in sh -c 'head; cat > /dev/null'{}.",
      error.what(), most_unread_input >> 10,
      role == Role::mapper ? ", or give -D stream.minRecWrittenToEnableSkip_=0" : "");
}

/// Lists the task's copies of -files and of -archives, under Hadoop's new and old names. A job that a task
/// starts must not show the lists of that task's job.
void export_local_copies(std::span<const ShippedFile> files, const std::string& work_folder,
                         CommandEnvironment::Variables& variables) {
  const auto export_list = [&](bool of_archives, std::initializer_list<const char*> names) {
    std::string list;
    for (const ShippedFile& file : files) {
      if (file.is_archive == of_archives)
        list += fmt::format("{}{}/{}", list.empty() ? "" : ",", work_folder, file.name);
    }
    for (const char* const name : names) {
      variables.erase(name);
      if (!list.empty() && list.size() < longest_variable - std::strlen(name)) variables[name] = list;
    }
  };
  export_list(false, {"mapreduce_job_cache_local_files", "mapred_cache_localFiles"});
  export_list(true, {"mapreduce_job_cache_local_archives", "mapred_cache_localArchives"});
}

}  // namespace

std::string_view role_name(Role role) {
  if (role == Role::mapper) return "mapper";
  return role == Role::combiner ? "combiner" : "reducer";
}

CommandStage::CommandStage(CommandOptions options)
    : options_(std::move(options)),
      words_(command_words(options_.command)),
      environment_(options_.environment),
      work_folder_(options_.shipping) {
  if (words_.empty())
    throw os::BadSettings(fmt::format("the command of -{} is empty", role_name(options_.role)));
}

void CommandStage::run(RecordSource& input, RecordTypes input_types, RecordSink& output,
                       TaskContext& task) const {
  run(input, input_types, output, task, true);
}

void CommandStage::run_with_no_input(TaskContext& task) const {
  NoRecords nothing;
  run(nothing, {}, nothing, task, false);
}

os::Launch CommandStage::plan_launch(const TaskContext& task) const {
  const auto folders = work_folder_.prepare(task);
  auto variables = environment_.for_task(task, folders.temporary, folders.work);
  variables["PWD"] = folders.work;
  const bool has_copies = task.text(conf::streaming.work_dir.name).empty();
  export_local_copies(has_copies ? std::span(options_.shipping.files) : std::span<const ShippedFile>(),
                      folders.work, variables);
  const auto path = variables.contains("PATH") ? variables["PATH"] : "/usr/local/bin:/usr/bin:/bin";

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return {.program = find_program(words_.front(), folders.work, path),
          .arguments = words_,
          .environment = std::move(entries),
          .working_directory = folders.work};
}

void CommandStage::run(RecordSource& input, RecordTypes input_types, RecordSink& output, TaskContext& task,
                       bool takes_reports) const {
  const auto launch = plan_launch(task);
  auto log = options_.log;
  if (const auto folder = task.text(conf::task.log_dir.name); !folder.empty()) log.path = folder + "/stderr";
  ErrorLog errors{log, takes_reports ? &task : nullptr};
  RecordEncoder encoder{options_.encoder, input_types};
  CountedSink counted{output};
  RecordDecoder decoder{options_.decoder, counted};
  const auto may_skip_input = [&] {
    return options_.records_to_skip_input && counted.records() >= *options_.records_to_skip_input;
  };

  const auto describe = [&](std::string_view ending) {
    return fmt::format("the {} `{}` {}{}{}", role_name(options_.role), os::printable(options_.command),
                       ending, diagnose(launch, errors.tail()) + work_folder_.advise_on(errors.tail()),
                       quote_stderr(errors.tail(), log.path));
  };

  std::string ending;
  try {
    const auto status = run_exchange(launch, {.input = input,
                                              .encoder = encoder,
                                              .decoder = decoder,
                                              .errors = errors,
                                              .task = task,
                                              .join_delay = options_.join_delay,
                                              .stops_at_failure = options_.must_exit_with_zero,
                                              .may_skip_input = may_skip_input});
    const bool has_failed = !status.succeeded() && options_.must_exit_with_zero;
    if (!has_failed && work_folder_.check_success(errors.tail())) return;
    ending = has_failed ? "failed with " + status.describe() : "ran without files that it names";
  } catch (const CannotStart& error) {
    ending = fmt::format("could not start: {}", error.what());
  } catch (const UnreadInput& error) {
    // Whether this happens depends on the amount of input, and not on one record.
    throw BlamelessFailure(describe(describe_unread_input(options_.role, error)));
  } catch (const BadOutput& error) {
    errors.close();
    ending = fmt::format("wrote what faro cannot read: {}", error.what());
  }
  throw os::Error(describe(ending));
}

}  // namespace faro::task_runner
