#include "task_runner/engine/reduce/shuffle.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <random>

#include "faro/detail/hadoop_types.hpp"
#include "fetcher/map_files.hpp"
#include "os/error.hpp"
#include "os/memory_stream.hpp"
#include "task_runner/engine/reduce/memory_plan.hpp"
#include "tests/support/files.hpp"

namespace faro::task_runner {
namespace {

using fetcher::MapEvent;
using shuffle_protocol::TaskAttemptId;
using Records = std::vector<std::pair<std::string, std::string>>;

std::string text(const std::string& payload) { return static_cast<char>(payload.size()) + payload; }

/// Gives out one event at a time, as if the maps were still running.
class Master final : public fetcher::MapEvents {
 public:
  void post(MapEvent event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    posted_.notify_all();
  }

  std::vector<MapEvent> next(std::stop_token stop) override {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [this] { return given_ < events_.size(); })) return {};
    return {events_[given_++]};
  }

  void report_fetch_failure(const TaskAttemptId& map, const std::string& cause) override {
    on_report(map, cause);
  }

  std::function<void(const TaskAttemptId&, const std::string&)> on_report = [](auto&, auto& cause) {
    ADD_FAILURE() << "a map was blamed: " << cause;
  };

 private:
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<MapEvent> events_;
  std::size_t given_ = 0;
};

/// A reduce that reads real files through the local fetcher.
class Shuffle : public testing::Test {
 protected:
  Shuffle() {
    options_.fetch.map_files = std::make_shared<fetcher::MapFiles>(0, 0);
    spec_.order = {std::shared_ptr<void>(), record::text_type.order};
  }

  /// Writes an output whose partitions have the same `count` records, each 16 bytes in the file.
  MapEvent write_map(TaskAttemptId id, std::size_t count) {
    std::mt19937 random(id.task);
    Records records;
    while (records.size() < count)
      records.emplace_back(text(std::to_string(100 + random() % 900)), text("123456789"));
    std::ranges::sort(records);
    std::string data;
    os::StringSink sink(data);
    index_format::IFileWriter writer(sink, spec_.format);
    index_format::SpillRecord index;
    while (index.size() < partitions_) {
      for (const auto& [key, value] : records) writer.append({key, value});
      index.push_back(writer.end_segment());
    }
    writer.flush();
    maps_.write(id.to_string() + "/file.out", data);
    maps_.write(id.to_string() + "/file.out.index", index_format::encode_index(index));
    expected_[id.task] = records;
    return {.attempt = id, .server = "host" + std::to_string(id.task % 3), .folder = maps_ / id.to_string()};
  }

  void post_maps(std::uint32_t maps, std::size_t count) {
    for (std::uint32_t task = 0; task < maps; ++task)
      master_.post(write_map({.job = {}, .task = task}, count));
  }

  Records run(std::size_t maps, std::size_t memory_size, std::uint32_t partition = 0) {
    std::vector<char> memory(memory_size, '?');
    const auto merged = shuffle({.options = options_,
                                 .input = {.job = {}, .secret = {}, .maps = maps, .events = master_},
                                 .partition = partition,
                                 .spec = spec_,
                                 .memory = memory,
                                 .scratch = *scratch_,
                                 .status = status_,
                                 .on_metrics = on_metrics_});
    files_in_last_pass_ = folder_.count_entries();
    Records records;
    for (auto batch = merged->next(); !batch.empty(); batch = merged->next()) {
      for (const Record& record : batch) records.emplace_back(record.key, record.value);
    }
    return records;
  }

  [[nodiscard]] Records expected() const {
    Records all;
    for (const auto& [task, records] : expected_) all.insert(all.end(), records.begin(), records.end());
    std::ranges::sort(all);
    return all;
  }

  std::int64_t counter(const std::string& name) {
    return status_.snapshot().counters[std::string(counter_group::task)][name];
  }

  test::TemporaryFolder maps_;
  test::TemporaryFolder folder_;
  std::optional<os::ScratchSpace> scratch_{std::vector{folder_.path()}};
  std::stop_source stop_;
  TaskStatus status_{stop_.get_token()};
  Master master_;
  ShuffleOptions options_;
  SortSpec spec_{.types = {&record::text_type, &record::text_type}, .order = {}};
  std::function<void(const fetcher::ClientMetrics&)> on_metrics_;
  std::map<std::uint32_t, Records> expected_;
  std::size_t files_in_last_pass_ = 0;
  std::size_t partitions_ = 1;
};

/// The second reduce of a process, whose first has read the small segments of three maps ahead.
class LaterShuffle : public Shuffle {
 protected:
  static constexpr std::size_t segment_size = 10 * 16 + 6;

  LaterShuffle() {
    partitions_ = 2;
    options_.fetch.map_files = std::make_shared<fetcher::MapFiles>(3, 1 << 20);
    for (std::uint32_t task = 0; task < 3; ++task)
      events_.push_back(write_map({.job = {}, .task = task}, 10));
  }

  void post_events() {
    for (const MapEvent& event : events_) master_.post(event);
  }

  void run_first() {
    post_events();
    EXPECT_EQ(run(3, 10'000), expected());
  }

  std::vector<MapEvent> events_;
};

TEST_F(LaterShuffle, NeedsNoEventAndCountsAsACopyDoes) {
  run_first();
  EXPECT_EQ(run(3, 10'000, 1), expected());
  EXPECT_EQ(counter("REDUCE_SHUFFLE_BYTES"), 6 * segment_size);
  EXPECT_EQ(counter("SHUFFLED_MAPS"), 6);
  EXPECT_EQ(counter("MERGED_MAP_OUTPUTS"), 6);
  EXPECT_EQ(counter("SPILLED_RECORDS"), 0);
}

TEST_F(LaterShuffle, StillSpillsWhatMayNotStayInMemory) {
  run_first();
  options_.memory.keep_share = 0;
  post_events();
  EXPECT_EQ(run(3, 10'000, 1), expected());
  EXPECT_GE(counter("SPILLED_RECORDS"), 30);
}

TEST_F(LaterShuffle, MakesTheMapOfADamagedSegmentRunAgain) {
  const std::string path = events_[1].attempt.to_string() + "/file.out";
  std::string data = os::read_file(maps_ / path, 2 * segment_size);
  data[segment_size + 10] ^= 1;
  maps_.write(path, data);
  run_first();

  const MapEvent second = write_map({.job = {}, .task = 1, .attempt = 1}, 10);
  std::atomic<int> reports = 0;
  master_.on_report = [&](const TaskAttemptId& map, const std::string& cause) {
    EXPECT_EQ(map, events_[1].attempt);
    EXPECT_THAT(cause, testing::HasSubstr("checksum"));
    master_.post({.attempt = map, .status = MapEvent::Status::obsolete});
    master_.post(second);
    ++reports;
  };
  options_.fetch.scheduler.first_penalty = std::chrono::milliseconds(1);
  post_events();
  EXPECT_EQ(run(3, 10'000, 1), expected());
  EXPECT_GE(reports, 1);
}

TEST_F(Shuffle, DataThatJustFitsNeverTouchesTheDisk) {
  post_maps(2, 100);
  EXPECT_EQ(run(2, 2 * (1600 + 2)), expected());
  EXPECT_EQ(status_.snapshot().spills + files_in_last_pass_, 0U);
  EXPECT_EQ(counter("SPILLED_RECORDS"), 0);
  EXPECT_EQ(counter("REDUCE_SHUFFLE_BYTES"), 2 * (1600 + 6));
  EXPECT_EQ(counter("MERGED_MAP_OUTPUTS"), 2);
  std::vector<Phase> phases;
  for (const auto& entered : status_.snapshot().phases) phases.push_back(entered.phase);
  EXPECT_EQ(phases, (std::vector{Phase::shuffle, Phase::sort, Phase::reduce}));
  EXPECT_EQ(status_.snapshot().progress, 1);
}

TEST_F(Shuffle, AJobWithNoMapsGivesNoRecords) { EXPECT_EQ(run(0, 100), Records()); }

TEST_F(Shuffle, OnlyRecordsThatComeBackFromDiskCountAsSpilled) {
  master_.post(write_map({.job = {}, .task = 0}, 10));
  master_.post(write_map({.job = {}, .task = 1}, 500));
  EXPECT_EQ(run(2, 1000), expected());
  EXPECT_EQ(counter("SPILLED_RECORDS"), 500);
}

TEST_F(Shuffle, TheFinalMergeFollowsHadoopsPassRule) {
  options_.memory.single_share = 0;
  post_maps(14, 10);
  EXPECT_EQ(run(14, 1000), expected());
  EXPECT_EQ(files_in_last_pass_, 10U);
  EXPECT_EQ(counter("SPILLED_RECORDS"), (5 + 14) * 10);
  EXPECT_EQ(folder_.count_entries(), 0U);
}

TEST_F(Shuffle, OutputsThatFindNoRoomAreMergedFromTheirMapsFiles) {
  options_.memory.leaves_in_place = options_.memory.widens_merges = true;
  post_maps(30, 100);
  EXPECT_EQ(run(30, 5000), expected());
  EXPECT_EQ(status_.snapshot().spills + files_in_last_pass_, 0U);
  EXPECT_EQ(counter("SPILLED_RECORDS"), 27 * 100);
}

TEST_F(Shuffle, MoreOutputsInPlaceThanOneMergeReadsKeepTheirFilesAndEveryRecord) {
  options_.memory.leaves_in_place = true;
  spec_.format = {.codec = codec::find_codec("snappy", {}), .spill_key = std::string(16, 'k')};
  post_maps(45, 100);
  EXPECT_EQ(run(45, 5000), expected());
  EXPECT_GT(status_.snapshot().spills, 0U);
  EXPECT_TRUE(
      std::filesystem::exists(maps_ / TaskAttemptId{.job = {}, .task = 20}.to_string() + "/file.out"));
}

TEST_F(Shuffle, DamageInAnOutputThatStaysInPlaceMakesItsMapRunAgain) {
  options_.memory.leaves_in_place = true;
  const MapEvent damaged = write_map({.job = {}}, 500);
  std::string bytes = test::contents(damaged.folder + "/file.out");
  bytes[4000] ^= 1;
  maps_.write(damaged.attempt.to_string() + "/file.out", bytes);
  // Several fetchers may report the map at once, so the report itself writes nothing.
  const MapEvent again = write_map({.job = {}, .attempt = 1}, 500);
  master_.on_report = [&](const TaskAttemptId& map, const std::string& /*cause*/) {
    master_.post({.attempt = map, .status = MapEvent::Status::obsolete});
    master_.post(again);
  };
  master_.post(damaged);
  EXPECT_EQ(run(1, 1000), expected());
}

TEST_F(Shuffle, AMergeThatRunsAheadGivesTheSameRecordsAndCounters) {
  options_.merges_ahead = true;
  post_maps(3, 100'000);
  EXPECT_TRUE(run(3, 2 << 20) == expected());
  EXPECT_EQ(counter("SPILLED_RECORDS"), 200'000);
}

TEST_F(Shuffle, WhatMayNotStayInMemoryIsWrittenOnce) {
  options_.memory.keep_share = 0.25;
  post_maps(6, 10);
  EXPECT_EQ(run(6, 4 * 2 * 162), expected());
  EXPECT_EQ(counter("SPILLED_RECORDS"), 4 * 10);
}

TEST_F(Shuffle, EveryKindOfMergeKeepsEveryRecord) {
  spec_.factor = 3;
  spec_.format = {.codec = codec::find_codec("snappy", {}), .spill_key = std::string(16, 'k')};
  options_.memory.merges_in_memory = true;
  for (std::uint32_t task = 0; task < 120; ++task)
    master_.post(write_map({.job = {}, .task = task}, task % 40 == 7 ? 900 : task % 50));
  EXPECT_EQ(run(120, 6000), expected());
  EXPECT_LE(files_in_last_pass_, 3U);
  EXPECT_GT(status_.snapshot().spills, 5U);
}

TEST_F(Shuffle, TheCombinerRunsWhenMemoryIsMergedToDisk) {
  spec_.combine = [](RecordSource& sorted, RecordSink& /*out*/) {
    while (!sorted.next().empty()) {
    }
  };
  post_maps(40, 10);
  const auto kept = std::ssize(run(40, 1000));
  EXPECT_LE(kept, 6 * 10);
  EXPECT_EQ(counter("COMBINE_INPUT_RECORDS"), 400 - kept);
}

TEST_F(Shuffle, ALostOutputIsReportedAndItsNextAttemptIsUsed) {
  post_maps(2, 10);
  master_.post({.attempt = {.job = {}, .task = 2}, .server = "host0", .folder = maps_ / "gone"});
  master_.post({.attempt = {.job = {}, .task = 3}, .status = MapEvent::Status::tip_failed});
  const MapEvent again = write_map({.job = {}, .task = 2, .attempt = 1}, 10);
  master_.on_report = [&](const TaskAttemptId& map, const std::string& cause) {
    EXPECT_EQ(map, (TaskAttemptId{.job = {}, .task = 2}));
    EXPECT_NE(cause.find("gone/file.out.index: No such file"), std::string::npos) << cause;
    master_.post({.attempt = map, .status = MapEvent::Status::obsolete});
    master_.post(again);
  };
  EXPECT_EQ(run(4, 10'000), expected());
  EXPECT_EQ(counter("SHUFFLED_MAPS"), 3);
  EXPECT_GE(counter("FAILED_SHUFFLE"), 2);
}

TEST_F(Shuffle, AScratchFolderThatFailsIsPassedOver) {
  scratch_.emplace(std::vector{maps_ / "missing", folder_.path()});
  post_maps(30, 20);
  EXPECT_EQ(run(30, 1500), expected());
}

TEST_F(Shuffle, WithNoUsableScratchFolderTheFaultIsLocalAndNoMapIsBlamed) {
  scratch_.emplace(std::vector{maps_ / "missing"});
  post_maps(3, 100);
  EXPECT_THROW(run(3, 100), os::IoError);
  EXPECT_EQ(counter("FAILED_SHUFFLE"), 0);
}

TEST_F(Shuffle, ItCanBeCancelledWhileItWaitsForAMap) {
  post_maps(1, 10);
  on_metrics_ = [&](const fetcher::ClientMetrics& metrics) {
    if (metrics.successful_fetches == 1) stop_.request_stop();
  };
  EXPECT_THROW(run(2, 1000), os::Cancelled);
}

TEST_F(Shuffle, CodecStateComesOutOfTheBudget) {
  constexpr std::size_t budget = std::size_t{64} << 20;
  options_.fetch.parallel_copies = 20;
  EXPECT_EQ(plan_memory(options_, spec_, budget, 1000).pool, budget);
  spec_.format.codec = codec::find_codec("bzip2", {});
  const MemoryPlan plan = plan_memory(options_, spec_, budget, 1000);
  EXPECT_GE(plan.pool, budget / 2);
  EXPECT_LE(plan.pool + (plan.parallel_copies + plan.factor) * spec_.format.codec->reader_memory(),
            budget + (8 << 20));
}

}  // namespace
}  // namespace faro::task_runner
