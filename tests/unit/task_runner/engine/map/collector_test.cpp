#include "task_runner/engine/map/collector.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <map>
#include <utility>

#include "faro/detail/hadoop_types.hpp"
#include "index_format/ifile_reader.hpp"
#include "os/buffer.hpp"
#include "os/error.hpp"
#include "task_runner/engine/map/range_partitioner.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sort_model.hpp"

namespace faro::task_runner {
namespace {

using record::text_type;
using test::TextPair;
using Records = std::vector<TextPair>;

class BySize final : public index_format::Partitioner {
 public:
  explicit BySize(std::size_t count) : count_(count) {}
  void assign(const RecordBatch& batch, std::span<std::int32_t> partitions) override {
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      partitions[i] = static_cast<std::int32_t>(record::text_payload(batch.records()[i].key).size() % count_);
    }
  }

 private:
  std::size_t count_;
};

/// Adds one-byte values, modulo 256.
void add_bytes(std::span<char* const> totals, std::span<const char* const> values) {
  for (std::size_t i = 0; i < totals.size(); ++i)
    totals[i][1] = static_cast<char>(totals[i][1] + values[i][1]);
}

Records totals_of(const Records& records) {
  std::map<std::string, std::string> totals;
  for (const auto& [key, value] : records) {
    std::string& total = totals.try_emplace(key, 1, '\0').first->second;
    total[0] = static_cast<char>(total[0] + value[0]);
  }
  return {totals.begin(), totals.end()};
}

void write_all(const Records& records, RecordSink& out) {
  RecordBatch batch;
  for (const auto& [key, value] : records) {
    if (!batch.has_room(record::text_size(key) + record::text_size(value))) {
      out.write(batch);
      batch.clear();
    }
    batch.add({test::text(key), test::text(value)});
  }
  out.write(batch);
}

void add_runs(RecordSource& sorted, RecordSink& out) {
  Records all;
  for (auto records = sorted.next(); !records.empty(); records = sorted.next()) {
    for (const auto& record : records) all.push_back(test::text_pair(record));
  }
  write_all(totals_of(all), out);
}

Records hard_records(int shape, std::size_t count) {
  std::mt19937 random(static_cast<unsigned>(count));
  Records records(count);
  for (TextPair& record : records)
    record = {test::hard_key(shape, random), std::string(1, static_cast<char>(random()))};
  return records;
}

class StringStore final : public RunStore {
 public:
  explicit StringStore(std::size_t size) : bytes_(size, '?') {}

  void write_at(std::uint64_t offset, std::string_view bytes) override {
    ASSERT_LE(offset + bytes.size(), bytes_.size());
    bytes.copy(&bytes_[offset], bytes.size());
  }
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const override {
    return bytes_.copy(into.data(), into.size(), offset);
  }
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  [[nodiscard]] std::string_view name() const override { return "the store"; }

 private:
  std::string bytes_;
};

/// One map, from its records to what its files hold.
struct Map {
  std::vector<Records> run(const Records& records, const KeyOrder& order) {
    const os::Buffer memory(options.buffer_size);
    std::ranges::fill(memory.bytes(), '\xa5');
    os::ScratchSpace scratch({folder.path()});
    Collector collector(
        {.options = options,
         .spec = {{&text_type, &text_type}, {std::shared_ptr<void>(), &order}, {}, combine, 3},
         .partitioner = std::make_unique<BySize>(modulus.value_or(options.partitions)),
         .fold = fold,
         .memory = memory.bytes(),
         .run_store = store,
         .scratch = scratch,
         .status = status});
    write_all(records, collector);
    collector.finish([&](auto&) { return MapOutputFiles{folder / "file.out", folder / "file.out.index"}; });

    const auto file = std::make_shared<os::File>(os::File::open(folder / "file.out"));
    std::vector<Records> partitions;
    for (const auto& place : index_format::read_index(folder / "file.out.index")) {
      index_format::IFileReader reader(file, place, {}, {&text_type, &text_type}, 4096);
      partitions.emplace_back();
      do {
        for (Record record; reader.try_next(record);) partitions.back().push_back(test::text_pair(record));
      } while (reader.refill());
    }
    return partitions;
  }

  [[nodiscard]] std::vector<Records> model(const Records& records) const {
    std::vector<Records> partitions(options.partitions);
    for (const TextPair& record : test::sorted(records))
      partitions[record.first.size() % partitions.size()].push_back(record);
    return partitions;
  }

  testing::AssertionResult sorts(const Records& records, const KeyOrder& order) {
    std::vector<Records> result = run(records, order);
    if (!std::ranges::all_of(result, test::in_key_order))
      return testing::AssertionFailure() << "out of order";
    for (Records& partition : result) std::ranges::sort(partition);
    if (result != model(records)) return testing::AssertionFailure() << "other records";
    return testing::AssertionResult(folder.count_entries() == 2) << "scratch files are left";
  }

  std::int64_t counter(const char* name) const {
    return status.snapshot().counters[std::string(counter_group::task)][name];
  }

  CollectorOptions options{.partitions = 3, .buffer_size = std::size_t{1} << 20, .spill_percent = 1};
  CombineRun combine = {};
  BatchFold fold = {};
  std::shared_ptr<RunStore> store = {};
  std::optional<std::size_t> modulus = {};
  test::TemporaryFolder folder = {};
  TaskStatus status{};
};

TEST(Collector, SortsHardKeysThroughEveryFormOfOrderAndAnyNumberOfSpills) {
  for (int shape = 0; shape < test::key_shapes; ++shape) {
    const Records records = hard_records(shape, 2000);
    for (const double spill_percent : {1.0, 0.01}) {
      for (const test::ByteOrder& order : test::byte_orders()) {
        Map map;
        map.options.spill_percent = spill_percent;
        ASSERT_TRUE(map.sorts(records, order)) << "shape " << shape << ", spilling at " << spill_percent;
      }
    }
  }
}

TEST(Collector, SortsAlikeOnEveryVectorTarget) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int shape : {0, 3})
      EXPECT_TRUE(Map().sorts(hard_records(shape, 5000), *text_type.order)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Collector, KeepsWhatTheMapAddsWhileASpillRuns) {
  Map map;
  map.options = {.partitions = 1000, .buffer_size = std::size_t{256} << 10, .spill_percent = 0.8};
  EXPECT_TRUE(map.sorts(hard_records(4, 5000), *text_type.order));
  EXPECT_GT(map.status.snapshot().spills, 3);
}

TEST(Collector, GivesARecordLargerThanTheBufferASpillOfItsOwn) {
  Map map;
  EXPECT_TRUE(map.sorts({{"b", "1"}, {"large", std::string(3 << 20, 'x')}, {"a", "2"}}, *text_type.order));
  EXPECT_EQ(map.status.snapshot().spills, 3);
  EXPECT_EQ(map.counter("SPILLED_RECORDS"), 6);
}

/// Records of 64 bytes in the sort buffer, and of 56 in a run.
Records even_records(std::size_t count) {
  Records records;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string key = std::to_string(i * 7919 % 1000);
    records.emplace_back(key, std::string(52 - key.size(), '\1'));
  }
  return records;
}

TEST(Collector, SortsThroughAStoreOfAnySize) {
  const Records records = even_records(6000);
  for (const std::size_t store_size : {0, 10'000, 20'000, 60'000, 200'000, 400'000}) {
    for (const test::ByteOrder& order : test::byte_orders()) {
      Map map;
      map.options.buffer_size = 16'384;
      map.store = std::make_shared<StringStore>(store_size);
      ASSERT_TRUE(map.sorts(records, order)) << "a store of " << store_size;
    }
  }
}

TEST(Collector, WritesAndCombinesEachRecordOnceIfAllFitInTheStore) {
  Map map;
  map.options.buffer_size = 16'384;
  map.store = std::make_shared<StringStore>(400'000);
  map.combine = add_runs;
  Records records = even_records(6000);
  records.emplace_back("larger than the buffer", std::string(20'000, 'x'));
  EXPECT_TRUE(map.run(records, *text_type.order) == map.model(totals_of(records)));
  EXPECT_EQ(map.status.snapshot().spills, 1);
  EXPECT_EQ(map.counter("COMBINE_INPUT_RECORDS"), 6001);
  EXPECT_EQ(map.counter("SPILLED_RECORDS"), 1001);
}

TEST(Collector, MergesTheLastStoredRunsStraightIntoTheOutput) {
  Map map;
  map.options.buffer_size = 16'384;
  map.store = std::make_shared<StringStore>(200'000);
  EXPECT_TRUE(map.sorts(even_records(6000), *text_type.order));
  EXPECT_EQ(map.status.snapshot().spills, 1);
  EXPECT_LT(map.counter("SPILLED_RECORDS"), 6000 + 200'000 / 56);
}

TEST(Collector, LeavesAnEmptySegmentForEachPartitionOfAnEmptyMap) {
  Map map;
  map.combine = [](auto&, auto&) { FAIL() << "there is nothing to combine"; };
  EXPECT_TRUE(map.sorts({}, *text_type.order));
  EXPECT_EQ(map.counter("MAP_OUTPUT_MATERIALIZED_BYTES"), 3 * 6);
}

TEST(Collector, LosesNothingUnderAnInconsistentComparator) {
  Map map;
  const Records records = hard_records(0, 5000);
  std::vector<Records> result = map.run(records, test::RandomOrder());
  for (Records& partition : result) std::ranges::sort(partition);
  EXPECT_TRUE(result == map.model(records));
}

TEST(Collector, FoldsInItsHashTableToWhatTheSortedCombinerGives) {
  for (int shape = 0; shape < test::key_shapes; ++shape) {
    const Records records = hard_records(shape, 4000);
    for (const double spill_percent : {1.0, 0.02}) {
      for (const test::ByteOrder& order : test::byte_orders()) {
        Map map;
        map.options.spill_percent = spill_percent;
        map.combine = add_runs;
        map.fold = {2, add_bytes};
        ASSERT_TRUE(map.run(records, order) == map.model(totals_of(records))) << "shape " << shape;
        ASSERT_EQ(map.counter("MAP_OUTPUT_RECORDS"), records.size());
      }
    }
  }
}

TEST(Collector, SpillsAFoldWhoseIndexIsFull) {
  Records records;
  for (int i = 0; i < 60000; ++i)
    records.emplace_back(std::string{static_cast<char>(i % 200), static_cast<char>(i / 400)}, "\1");
  Map map;
  map.options.buffer_size = std::size_t{256} << 10;
  map.combine = add_runs;
  map.fold = {2, add_bytes};
  EXPECT_TRUE(map.run(records, *text_type.order) == map.model(totals_of(records)));
  EXPECT_GT(map.status.snapshot().spills, 1);
}

TEST(Collector, CombinesAgainInTheMergeOnlyAfterEnoughSpills) {
  const Records records(30000, {"key", "\1"});
  for (const std::size_t min_spills : {2U, 3U}) {
    Map map;
    map.options = {.partitions = 1,
                   .buffer_size = std::size_t{256} << 10,
                   .spill_percent = 1,
                   .combine_min_spills = min_spills};
    map.combine = add_runs;
    EXPECT_EQ(map.run(records, *text_type.order)[0].size(), min_spills == 2 ? 1 : 2);
    EXPECT_EQ(map.counter("COMBINE_INPUT_RECORDS"), min_spills == 2 ? 30002 : 30000);
  }
}

TEST(Collector, AFailureLeavesNoFile) {
  const auto expect_failure = [](Map& map) {
    EXPECT_THROW(map.run(hard_records(4, 3000), *text_type.order), os::Error);
    EXPECT_EQ(map.folder.count_entries(), 0);
  };
  Map out_of_range;
  out_of_range.modulus = 4;
  expect_failure(out_of_range);
  Map too_many_spills;
  too_many_spills.options = {.spill_percent = 0.001, .max_spills = 2};
  expect_failure(too_many_spills);
  Map failing_combiner;
  failing_combiner.options.spill_percent = 0.1;
  failing_combiner.combine = [](auto&, auto&) { throw os::Error("in the background"); };
  expect_failure(failing_combiner);
}

TEST(Collector, ASwallowedFailureIsThrownByEveryLaterCall) {
  const Map map;
  const os::Buffer memory(map.options.buffer_size);
  os::ScratchSpace scratch({map.folder.path()});
  TaskStatus status;
  bool has_failed = false;
  const CombineRun fails_once = [&](RecordSource& sorted, RecordSink& out) {
    if (!std::exchange(has_failed, true)) throw os::Error("once");
    add_runs(sorted, out);
  };
  Collector collector(
      {.options = {.spill_percent = 0.01},
       .spec = {{&text_type, &text_type}, {std::shared_ptr<void>(), text_type.order}, {}, fails_once},
       .memory = memory.bytes(),
       .scratch = scratch,
       .status = status});
  EXPECT_THROW(write_all(Records(10'000, {"key", "1"}), collector), os::Error);
  EXPECT_THROW(write_all({{"key", "1"}}, collector), os::Error);
  EXPECT_THROW(
      collector.finish([&](auto&) { return MapOutputFiles{map.folder / "out", map.folder / "index"}; }),
      os::Error);
  EXPECT_EQ(map.folder.count_entries(), 0);
}

TEST(RangePartitioner, CountsThePointsThatAreNotAboveTheKey) {
  for (int shape = 0; shape < test::key_shapes; ++shape) {
    std::vector<std::string> sample;
    for (const TextPair& record : hard_records(shape, 200)) sample.push_back(test::text(record.first));
    for (const std::size_t ranges : {2U, 5U, 8U, 64U}) {
      const auto points = pick_split_points({sample.begin(), sample.end()}, ranges, *text_type.order);
      ASSERT_LT(points.size(), ranges);
      for (const test::ByteOrder& order : test::byte_orders()) {
        const auto partitioner = range_partitioner(points, {std::shared_ptr<void>(), &order});
        for (const TextPair& record : hard_records(ranges == 5 ? 0 : shape, 100)) {
          RecordBatch batch;
          batch.add({test::text(record.first), "padding"});
          std::int32_t partition = -1;
          partitioner->assign(batch, {&partition, 1});
          ASSERT_EQ(partition, std::ranges::count_if(points, [&](const auto& point) {
                      return record::text_payload(point) <= record.first;
                    }));
        }
      }
    }
  }
}

TEST(RangePartitioner, GivesAFrequentKeyOneRangeAndSharesOutTheRest) {
  std::vector<std::string> sample(60, test::text("a"));
  for (char key = 'b'; key < 'b' + 6; ++key) sample.push_back(test::text({&key, 1}));
  EXPECT_EQ(pick_split_points({sample.begin(), sample.end()}, 4, *text_type.order),
            (std::vector{test::text("b"), test::text("d"), test::text("f")}));
}

}  // namespace
}  // namespace faro::task_runner
