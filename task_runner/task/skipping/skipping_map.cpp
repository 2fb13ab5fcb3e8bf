#include "task_runner/task/skipping/skipping_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "task_runner/task/attempt.hpp"
#include "task_runner/task/joined_splits.hpp"

namespace faro::task_runner {
namespace {

/// Reads a map's input once. A run's number is that of its first split.
class MapFeed final : public StageFeed {
 public:
  /// With `finds_offsets`, a frame's tag is 1 more than its record's offset, where that is known.
  MapFeed(const JobRecipe& recipe, const TaskEnvironment& environment, const MapInput& input,
          bool shares_mapper, bool finds_offsets)
      : environment_(environment),
        input_(input),
        format_(recipe.make_input_format()),
        total_(static_cast<double>(std::max<std::uint64_t>(size_of(input), 1))),
        shares_mapper_(shares_mapper),
        finds_offsets_(finds_offsets) {}

  std::optional<RunStart> next_run() override {
    if (reader_) {
      first_split_ += reader_->finished();
      bytes_read_ += reader_->bytes_read();
      reader_.reset();
    }
    if (first_split_ == input_.size()) return std::nullopt;
    const std::span<const FileSplit> rest = std::span(input_).subspan(first_split_);
    reader_.emplace(*format_, shares_mapper_ ? rest : rest.first(1), environment_.input);
    return RunStart{first_split_, reader_->types()};
  }

  std::string_view next_frames() override {
    frames_.clear();
    while (!frames_.is_full() && add_batch()) {
    }
    return frames_.frames();
  }

  /// Counts the input, once it has all been read.
  void count(std::uint64_t skipped) const {
    environment_.status.count("MAP_INPUT_RECORDS", records_ - skipped);
    environment_.status.count(counter_group::file_input, "BYTES_READ", bytes_read_);
  }

  [[nodiscard]] std::string place_of(std::uint64_t record, const Frame& frame) const {
    const SplitStart& start = *std::prev(std::ranges::upper_bound(starts_, record, {}, &SplitStart::record));
    const FileSplit& split = input_[start.split];
    if (start.has_offsets) return fmt::format("{}, offset {}", os::printable(split.path), frame.tag - 1);
    return fmt::format("{}, record {} of the split at offset {}", os::printable(split.path),
                       record - start.record + 1, split.start);
  }

 private:
  struct SplitStart {
    std::size_t split = 0;
    std::uint64_t record = 0;
    bool has_offsets = false;
  };

  bool add_batch() {
    const std::span<const Record> batch = reader_->next();
    environment_.status.set_progress(static_cast<double>(bytes_read_ + reader_->bytes_read()) / total_);
    if (batch.empty()) return false;
    const std::size_t split = first_split_ + reader_->finished();
    if (starts_.empty() || starts_.back().split != split)
      starts_.push_back({split, records_, finds_offsets_ && reader_->offset_of(0)});
    const bool has_offsets = starts_.back().has_offsets;
    for (std::size_t i = 0; i < batch.size(); ++i)
      frames_.add({has_offsets ? reader_->offset_of(i).value_or(0) + 1 : 1, batch[i]});
    records_ += batch.size();
    return true;
  }

  const TaskEnvironment& environment_;
  const MapInput& input_;
  std::unique_ptr<InputFormat> format_;
  double total_;
  bool shares_mapper_;
  bool finds_offsets_;
  std::optional<JoinedSplits> reader_;
  std::size_t first_split_ = 0;
  FrameWriter frames_;
  /// Of the splits that have records.
  std::vector<SplitStart> starts_;
  std::uint64_t records_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace

std::unique_ptr<SkippingStage> map_skipping(const JobRecipe& recipe, const TaskEnvironment& environment,
                                            const MapInput& input, bool shares_mapper) {
  auto stage = std::make_unique<SkippingStage>(
      recipe, environment,
      [&recipe, &input, shares_mapper](std::size_t split, RecordTypes types, RecordSource& records,
                                       RecordSink& out, const TaskEnvironment& child) {
        const FileSplit* const shared_name = recipe.names_first_split ? &input.front() : nullptr;
        Attempt context(recipe, child, shares_mapper ? shared_name : &input[split]);
        recipe.job.map(records, out, {types, recipe.sort.types}, context);
      });
  // Most maps have no bad record, so the input is stored only after the mapper has failed.
  if (MapFeed feed(recipe, environment, input, shares_mapper, false); stage->run_on_all(feed)) {
    feed.count(0);
    return stage;
  }
  MapFeed feed(recipe, environment, input, shares_mapper, true);
  feed.count(stage->run_skipping(feed, std::bind_front(&MapFeed::place_of, &feed)));
  return stage;
}

}  // namespace faro::task_runner
