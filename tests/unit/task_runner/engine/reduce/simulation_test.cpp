#include "simulation.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include <ctime>

namespace faro::test {
namespace {

TEST(ShuffleSimulation, EveryRunEndsCountsEachMapOnceAndLeavesNothingReserved) {
  SimulationResult total;
  for (std::uint32_t seed = 0; seed < 2000; ++seed) {
    const SimulationResult run = simulate({.seed = seed, .hosts = 1 + seed % 13, .maps = 1 + seed % 59});
    ASSERT_EQ(run.violation, "") << "seed " << seed;
    total.waits += run.waits;
    total.merges += run.merges;
    total.reruns += run.reruns;
    total.duplicates += run.duplicates;
  }
  // The runs must meet the cases that they are here for.
  EXPECT_GT(std::min({total.waits, total.merges, total.reruns, total.duplicates}), 100U);
}

TEST(ShuffleSimulation, CostGrowsLinearlyWithTheCluster) {
  const auto cost_per_map = [](std::uint32_t hosts, std::uint32_t maps) {
    const std::clock_t before = std::clock();
    const SimulationResult run =
        simulate({.seed = 1, .hosts = hosts, .maps = maps, .most_fetchers = 4, .highest_fault_percent = 5});
    EXPECT_EQ(run.violation, "");
    return std::pair(static_cast<double>(run.steps) / maps,
                     static_cast<double>(std::clock() - before) / maps);
  };
  const auto [small_steps, small_time] = cost_per_map(250, 10'000);
  const auto [large_steps, large_time] = cost_per_map(5'000, 200'000);
  EXPECT_LT(large_steps, 1.5 * small_steps);
  // Processor time, with room for the caches. Work that is quadratic would cost twenty times as much.
  EXPECT_LT(large_time, 6 * small_time);
}

}  // namespace
}  // namespace faro::test
