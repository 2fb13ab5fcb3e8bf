#include "task_runner/plan/parallel_maps.hpp"

#include <gtest/gtest.h>

namespace faro::task_runner {
namespace {

constexpr std::uint64_t megabyte = 1'000'000;

ParallelRules rules(std::size_t slots) {
  return {.slots = slots,
          .is_unsplittable = [](const std::string& path) { return path.ends_with(".gz"); },
          .weight_of = [](const FileSplit& split) { return split.length + 1; }};
}

std::vector<FileSplit> files(std::size_t count, std::uint64_t size, const std::string& suffix) {
  std::vector<FileSplit> splits(count);
  for (std::size_t i = 0; i < count; ++i) splits[i] = {std::to_string(i) + suffix, 0, size};
  return splits;
}

TEST(ParallelMaps, EveryShareOfADealtFileHasOneMapInOrder) {
  for (const std::size_t slots : {2, 7, 64, 4096}) {
    const auto [maps, dealt] = parallel_maps(files(1, 4 * megabyte + 1, ".gz"), rules(slots));
    const DealtFile& file = dealt.at("0.gz");
    ASSERT_EQ(maps.size(), file.shares());
    EXPECT_LE(maps.size(), slots);
    EXPECT_GE(maps.size(), slots - slots / 1000);
    std::uint64_t size = 0;
    for (std::size_t map = 0; map < maps.size(); ++map) {
      EXPECT_EQ(file.share_at(maps[map].front().start), map);
      size += size_of(maps[map]);
    }
    EXPECT_EQ(size, file.size);
  }
}

TEST(ParallelMaps, AFileIsNotDealtIfThatGainsNothing) {
  EXPECT_TRUE(parallel_maps(files(1, 4 * megabyte, ".gz"), rules(8)).dealt_files.empty());
  EXPECT_TRUE(parallel_maps(files(1, 50 * megabyte, ".gz"), rules(1)).dealt_files.empty());
  EXPECT_TRUE(parallel_maps(files(1, 50 * megabyte, ".txt"), rules(8)).dealt_files.empty());
  EXPECT_TRUE(parallel_maps(files(32, 50 * megabyte, ".gz"), rules(8)).dealt_files.empty());
}

TEST(ParallelMaps, TheMoreFilesThereAreTheFewerMapsEachGets) {
  EXPECT_EQ(parallel_maps(files(3, 50 * megabyte, ".gz"), rules(8)).maps.size(), 3U * 8);
  EXPECT_EQ(parallel_maps(files(16, 50 * megabyte, ".gz"), rules(8)).maps.size(), 16U * 2);
}

TEST(ParallelMaps, SmallFilesFillTheSlotsInWholeRounds) {
  EXPECT_EQ(parallel_maps(files(5000, 100, ""), rules(8)).maps.size(), 8U);
  EXPECT_EQ(parallel_maps(files(3, 100, ""), rules(8)).maps.size(), 3U);
  EXPECT_EQ(parallel_maps(files(600, megabyte, ""), rules(8)).maps.size(), 16U);
  EXPECT_TRUE(parallel_maps({}, rules(8)).maps.empty());
}

TEST(ParallelMaps, ThePiecesOfASplitFileShareNoMapper) {
  EXPECT_EQ(parallel_maps({{"a", 0, 10}, {"a", 10, 10}, {"b", 0, 1}, {"c", 0, 1}}, rules(1)).maps,
            (std::vector<MapInput>{{{"a", 0, 10}}, {{"a", 10, 10}}, {{"b", 0, 1}, {"c", 0, 1}}}));
}

}  // namespace
}  // namespace faro::task_runner
