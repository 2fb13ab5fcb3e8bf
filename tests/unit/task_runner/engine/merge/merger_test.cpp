#include "task_runner/engine/merge/merger.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "faro/detail/hadoop_types.hpp"
#include "index_format/ifile_writer.hpp"
#include "os/memory_stream.hpp"
#include "tests/support/memory_file.hpp"
#include "tests/support/sort_model.hpp"

namespace faro::task_runner {
namespace {

using record::text_type;
using test::TextPair;
using Segment = std::vector<TextPair>;

/// Every other run is read through a buffer so small that it is refilled all the time.
Segment merged(const std::vector<Segment>& runs, const KeyOrder& order) {
  std::deque<std::string> files;
  std::vector<index_format::IFileReader> readers;
  for (const Segment& run : runs) {
    os::StringSink sink(files.emplace_back());
    index_format::IFileWriter writer(sink, {});
    for (const auto& [key, value] : run) writer.append({test::text(key), test::text(value)});
    const index_format::IndexRecord place = writer.end_segment();
    writer.flush();
    if (readers.size() % 2 == 0) {
      readers.emplace_back(std::string_view(files.back()).substr(0, place.raw_length),
                           RecordTypes{&text_type, &text_type}, "run");
    } else {
      readers.emplace_back(std::make_shared<test::MemoryFile>(files.back(), "run"), place,
                           index_format::SegmentFormat{}, RecordTypes{&text_type, &text_type}, 64);
    }
  }
  const auto merger = merge(std::move(readers), order);
  Segment result;
  for (auto records = merger->next(); !records.empty(); records = merger->next()) {
    for (const auto& record : records) result.push_back(test::text_pair(record));
  }
  EXPECT_EQ(merger->records(), result.size());
  EXPECT_TRUE(merger->next().empty());
  return result;
}

std::vector<Segment> sorted_runs(int shape, std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Segment> runs(count);
  for (Segment& run : runs) {
    run.resize(random() % 4 == 0 ? 0 : random() % 200);
    for (TextPair& record : run) record = {test::hard_key(shape, random), std::to_string(random() % 100)};
    std::ranges::sort(run);
  }
  return runs;
}

Segment all_of(const std::vector<Segment>& runs) {
  Segment all;
  for (const Segment& run : runs) all.insert(all.end(), run.begin(), run.end());
  return test::sorted(all);
}

TEST(Merger, GivesEveryRecordInOrderWhateverTheKeysAndTheFormOfTheirOrder) {
  for (int shape = 0; shape < test::key_shapes; ++shape) {
    for (const unsigned count : {0U, 1U, 2U, 3U, 7U, 16U}) {
      const std::vector<Segment> runs = sorted_runs(shape, count, count);
      for (const test::ByteOrder& order : test::byte_orders()) {
        const Segment result = merged(runs, order);
        ASSERT_TRUE(test::in_key_order(result)) << "shape " << shape << ", runs " << count;
        ASSERT_TRUE(test::sorted(result) == all_of(runs)) << "shape " << shape << ", runs " << count;
      }
    }
  }
}

TEST(Merger, GivesLargeValuesWholeAmongSmallOnes) {
  for (int shape = 0; shape < test::key_shapes; ++shape) {
    std::vector<Segment> runs = sorted_runs(shape, 6, 1);
    std::mt19937 random(2);
    for (Segment& run : runs) {
      run.resize(std::min<std::size_t>(run.size(), 6));
      for (auto& [key, value] : run) {
        if (random() % 2 == 0) value = value + std::string((250 + random() % 100) << 10, 'v') + key;
      }
    }
    for (const test::ByteOrder& order : test::byte_orders()) {
      const Segment result = merged(runs, order);
      ASSERT_TRUE(test::in_key_order(result)) << "shape " << shape;
      ASSERT_TRUE(test::sorted(result) == all_of(runs)) << "shape " << shape;
    }
  }
}

TEST(Merger, OrdersKeysThatDifferOnlyNearOrPastTheLastColumn) {
  constexpr std::size_t before_last_column = 49'128;
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    std::vector<Segment> runs(4);
    for (Segment& run : runs) {
      for (int i = 0; i < 25; ++i) {
        std::string key(before_last_column + random() % 8 * 3, 'k');
        for (auto left = random() % 3; left > 0; --left) key += static_cast<char>('j' + random() % 3);
        run.emplace_back(key, "");
      }
      std::ranges::sort(run);
    }
    ASSERT_TRUE(merged(runs, *text_type.order) == all_of(runs)) << "seed " << seed;
  }
}

TEST(Merger, AlwaysTakesTheSmallestHeadAsHadoopDoesEvenOfRunsThatAreOutOfOrder) {
  const std::vector<Segment> runs{{{"b", ""}, {"x", ""}, {"a", ""}, {"y", ""}},
                                  {{"c", ""}, {"z", ""}, {"d", ""}},
                                  {{"m", ""}, {"xx", ""}}};
  for (const test::ByteOrder& order : test::byte_orders()) {
    std::string keys;
    for (const TextPair& record : merged(runs, order)) keys += record.first + " ";
    EXPECT_EQ(keys, "b c m x a xx y z d ");
  }
}

TEST(Merger, LosesNothingUnderAnInconsistentComparator) {
  const std::vector<Segment> runs = sorted_runs(0, 9, 1);
  EXPECT_TRUE(test::sorted(merged(runs, test::RandomOrder())) == all_of(runs));
}

TEST(Merger, FirstPassLeavesOnlyFullPasses) {
  EXPECT_EQ(first_pass_size(10, 10), 10);
  EXPECT_EQ(first_pass_size(11, 10), 2);
  EXPECT_EQ(first_pass_size(19, 10), 10);
  EXPECT_EQ(first_pass_size(40, 10), 4);
  EXPECT_EQ(first_pass_size(5, 2), 2);
}

}  // namespace
}  // namespace faro::task_runner
