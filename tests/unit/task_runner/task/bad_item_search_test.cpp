#include "task_runner/task/skipping/bad_item_search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace faro::task_runner {
namespace {

using Items = std::set<std::uint64_t>;

bool holds_any(const ItemSelection& selection, const Items& items) {
  return std::ranges::any_of(selection, [&](ItemRange range) {
    return items.lower_bound(range.begin) != items.lower_bound(range.end);
  });
}

BadItemSearch::Probe failing_on(const Items& bad) {
  return [&bad](const ItemSelection& selection, Patience) {
    for (std::size_t i = 0; i < selection.size(); ++i) {
      EXPECT_LT(selection[i].begin, selection[i].end);
      EXPECT_TRUE(i == 0 || selection[i - 1].end <= selection[i].begin);
    }
    return holds_any(selection, bad) ? Verdict::failed : Verdict::passed;
  };
}

TEST(BadItemSearch, FindsEverySetOfBadItemsInASmallInput) {
  constexpr std::uint64_t first = 3;
  for (std::uint64_t size = 1; size <= 8; ++size) {
    for (std::uint64_t mask = 0; mask < 1U << size; ++mask) {
      Items bad;
      for (std::uint64_t i = 0; i < size; ++i)
        if ((mask >> i & 1) != 0) bad.insert(first + i);
      BadItemSearch search({.most_skipped = 10, .most_without_baseline = 10});
      EXPECT_FALSE(search.search({first, first + size}, failing_on(bad)));
      EXPECT_EQ(search.skipped(), bad);
    }
  }
}

TEST(BadItemSearch, TheEstimateDoesNotRefuseAShareAtTheLimit) {
  Items bad;
  for (std::uint64_t item = 7; item < 20'000; item += 20) bad.insert(item);
  BadItemSearch search({.most_skipped = bad.size()});
  EXPECT_FALSE(search.search({0, 20'000}, failing_on(bad)));
  EXPECT_EQ(search.skipped(), bad);
}

TEST(BadItemSearch, BadItemsAtAllTheRoundPlacesLeaveABaseline) {
  const Items bad{0, 1, 15'000, 20'000, 30'000, 40'000, 45'000, 59'999};
  BadItemSearch search({.most_skipped = 10});
  EXPECT_FALSE(search.search({0, 60'000}, failing_on(bad)));
  EXPECT_EQ(search.skipped(), bad);
}

TEST(BadItemSearch, AnItemThatNeedsAnEarlierOneIsBadOnlyIfThatOneIs) {
  constexpr std::uint64_t size = 1000;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    const Items bad{random() % size, random() % size, random() % size};
    const std::uint64_t needed = seed % 4 == 0 ? *bad.begin() : random() % (size / 2);
    Items needy;
    for (int i = 0; i < 5; ++i) needy.insert(needed + 1 + random() % (size - needed - 1));
    BadItemSearch search({.most_skipped = 10});
    EXPECT_FALSE(search.search({0, size}, [&](const ItemSelection& selection, Patience patience) {
      const bool lacks_item = holds_any(selection, needy) && !holds_any(selection, {needed});
      return lacks_item ? Verdict::failed : failing_on(bad)(selection, patience);
    }));
    Items expected = bad;
    if (bad.contains(needed)) expected.insert(needy.begin(), needy.end());
    EXPECT_EQ(search.skipped(), expected) << seed;
  }
}

TEST(BadItemSearch, AnOutageIsNotBlamedOnAnItemWheneverItStartsAndEnds) {
  for (int start = 1; start < 10; ++start) {
    for (int length = 1; length < 40; ++length) {
      int probes = 0;
      BadItemSearch search({.most_skipped = 10});
      search.search({0, 100}, [&](const ItemSelection&, Patience) {
        const int now = probes++;
        return now == 0 || (now >= start && now < start + length) ? Verdict::failed : Verdict::passed;
      });
      EXPECT_EQ(search.skipped(), Items{});
    }
  }
}

TEST(BadItemSearch, RandomFailuresAreNotBlamedOnAnItem) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    std::mt19937_64 random(seed);
    BadItemSearch search({.most_skipped = 50});
    search.search({0, 1000}, [&](const ItemSelection&, Patience) {
      return random() % 10 <= seed % 9 ? Verdict::failed : Verdict::passed;
    });
    EXPECT_EQ(search.skipped(), Items{}) << seed;
  }
}

TEST(BadItemSearch, ASlowItemIsNotSkippedAndAHangCostsOneTimeout) {
  int timeouts = 0;
  BadItemSearch search({.most_skipped = 10});
  EXPECT_FALSE(search.search({0, 60'000}, [&](const ItemSelection& selection, Patience patience) {
    const bool is_patient = patience == Patience::task_timeout;
    if (!holds_any(selection, is_patient ? Items{50'000} : Items{123, 50'000})) return Verdict::passed;
    if (is_patient) ++timeouts;
    return Verdict::hung;
  }));
  EXPECT_EQ(search.skipped(), Items{50'000});
  EXPECT_EQ(timeouts, 1);
}

}  // namespace
}  // namespace faro::task_runner
