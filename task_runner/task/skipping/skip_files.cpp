#include "task_runner/task/skipping/skip_files.hpp"

#include <fmt/core.h>

#include "os/log.hpp"
#include "task_runner/formats/sequence_file.hpp"
#include "task_runner/task/skipping/frames.hpp"

namespace faro::task_runner {
namespace {

/// The saved records of one attempt. A SequenceFile has one type of key and of value, so a map whose input
/// files differ in these needs several.
class SavedRecords {
 public:
  explicit SavedRecords(const TaskEnvironment& environment) : environment_(environment) {}

  void append(RecordTypes types, const Record& record) {
    if (types != types_) open(types);
    writer_->append(record);
  }

  void close() {
    if (!writer_) return;
    writer_->close();
    file_->close();
    writer_.reset();
  }

 private:
  void open(RecordTypes types) {
    close();
    types_ = types;
    file_ = environment_.create_output(fmt::format("{}/{}{}", skipped_records_folder,
                                                   environment_.attempt.to_string(),
                                                   files_ == 0 ? "" : fmt::format("-{}", files_)));
    ++files_;
    writer_ = std::make_unique<SequenceFileWriter>(
        *file_,
        SequenceFileHeader{.key_class = std::string(types.key->class_name),
                           .value_class = std::string(types.value->class_name),
                           .compression = SequenceCompression::block,
                           .codec = codec::find_codec("org.apache.hadoop.io.compress.DefaultCodec", {})});
  }

  const TaskEnvironment& environment_;
  RecordTypes types_;
  std::size_t files_ = 0;
  std::unique_ptr<ByteSink> file_;
  std::unique_ptr<SequenceFileWriter> writer_;
};

}  // namespace

std::uint64_t save_skipped(const SkipOptions& options, const TaskEnvironment& environment, StoredInput& input,
                           const std::set<std::uint64_t>& skipped) {
  std::vector<SelectionFeed::Run> runs;
  for (const RunItems& run : input.runs) {
    runs.push_back({run.start, {}});
    for (auto item = skipped.lower_bound(run.items.begin); item != skipped.lower_bound(run.items.end); ++item)
      runs.back().selection.push_back({*item, *item + 1});
  }
  SelectionFeed feed(input.store, std::move(runs));
  SavedRecords saved(environment);
  std::uint64_t records = 0;
  while (const std::optional<RunStart> run = feed.next_run()) {
    for (std::string_view frames = feed.next_frames(); !frames.empty(); frames = feed.next_frames()) {
      environment.status.keep_alive();
      for (; !frames.empty(); ++records) {
        const Frame frame = take_frame(frames);
        if (options.saves) saved.append(run->types, frame.record);
      }
    }
  }
  saved.close();
  return records;
}

void leave_notes(const SkipOptions& options, const TaskEnvironment& environment, const SkipNotes& notes) {
  if (options.is_standalone)
    return os::log(os::LogLevel::warning,
                   notes.describe(std::string(options.saves ? skipped_records_folder : "")));
  const auto file =
      environment.create_output(fmt::format("{}/{}", skip_notes_folder, environment.attempt.to_string()));
  file->write(serialize(notes));
  file->close();
}

}  // namespace faro::task_runner
