#include "task_runner/task/skipping/skipping_reduce.hpp"

#include <fmt/core.h>

#include <utility>

namespace faro::task_runner {
namespace {

class GroupFeed final : public StageFeed {
 public:
  GroupFeed(GroupSource& groups, RecordTypes types) : groups_(groups), types_(types) {}

  std::optional<RunStart> next_run() override {
    return std::exchange(has_started_, true) ? std::nullopt : std::optional(RunStart{0, types_});
  }

  std::string_view next_frames() override {
    frames_.clear();
    while (!frames_.is_full()) {
      const GroupSource::Batch batch = groups_.next();
      if (batch.records.empty()) break;
      for (std::size_t i = 0; i < batch.records.size(); ++i)
        frames_.add({batch.starts_group[i], batch.records[i]});
    }
    return frames_.frames();
  }

 private:
  GroupSource& groups_;
  RecordTypes types_;
  FrameWriter frames_;
  bool has_started_ = false;
};

}  // namespace

std::unique_ptr<SkippingStage> reduce_skipping(const JobRecipe& recipe, const TaskEnvironment& environment,
                                               GroupSource& groups, RecordTypes types, Stage reducer) {
  auto stage = std::make_unique<SkippingStage>(recipe, environment, std::move(reducer));
  GroupFeed feed(groups, types);
  stage->run_skipping(feed, [&](std::uint64_t /*group*/, const Frame& first) {
    constexpr std::size_t most_shown = 200;
    std::string key;
    types.key->append_text(first.record.key, key);
    return fmt::format("reduce {}, key \"{}\"", environment.attempt.task, os::printable(key, most_shown));
  });
  return stage;
}

}  // namespace faro::task_runner
