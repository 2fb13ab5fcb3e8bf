#include "task_runner/task/skipping/bad_item_search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace faro::task_runner {
namespace {

using Kind = SearchFailure::Kind;

/// The baselines to try, in order. The first items come first, since they may be a header.
std::vector<ItemRange> baseline_candidates(ItemRange items) {
  constexpr std::uint64_t several = 64;
  const std::uint64_t size = items.size();
  std::vector<ItemRange> candidates;
  const auto add = [&](std::uint64_t first, std::uint64_t count) {
    const ItemRange range{items.begin + first, items.begin + first + count};
    if (count > 0 && count < size && first + count <= size && std::ranges::count(candidates, range) == 0)
      candidates.push_back(range);
  };
  // Round places, such as the middle, are where files were joined, and so where more headers lie.
  const auto inner = static_cast<std::uint64_t>(static_cast<double>(size) / std::numbers::phi);
  for (const std::uint64_t first : {std::uint64_t{0}, std::uint64_t{1}, size - 1, inner}) add(first, 1);
  for (const std::uint64_t count : {std::uint64_t{2}, several, size / 2}) add(0, count);
  add(size - inner, 1);
  add(inner, std::min(several, size - inner));
  return candidates;
}

/// Whether it is next to impossible that `failures` of `samples` fail, if each does so with at most `chance`.
bool is_beyond_chance(std::uint64_t failures, std::uint64_t samples, double chance) {
  const double seen = static_cast<double>(failures) / static_cast<double>(samples);
  if (seen <= chance) return false;
  // Chernoff's bound on the tail of a binomial distribution.
  const double divergence =
      seen * std::log(seen / chance) + (seen < 1 ? (1 - seen) * std::log((1 - seen) / (1 - chance)) : 0);
  constexpr double negligible = 1e-6;
  return std::exp(-static_cast<double>(samples) * divergence) < negligible;
}

}  // namespace

/// One call of search(). A function that returns false has set `failure`.
class BadItemSearch::Bisection {
 public:
  Bisection(BadItemSearch& owner, ItemRange items, const Probe& probe)
      : owner_(owner), items_(items), probe_(probe) {}

  void run() {
    const Verdict verdict = probe_(owner_.remaining(items_), Patience::short_wait);
    if (verdict != Verdict::passed && find_baseline()) narrow(items_, verdict);
  }

  std::optional<SearchFailure> failure;

 private:
  bool give_up(Kind kind, ItemRange items = {}) {
    failure = {kind, items};
    return false;
  }

  bool find_baseline() {
    // Each hang costs the task's whole timeout.
    constexpr int most_hangs = 3;
    int hangs = 0;
    for (const ItemRange& candidate : baseline_candidates(items_)) {
      if (owner_.remaining(candidate).empty()) continue;
      baseline_ = candidate;
      const Verdict verdict = probe_with({}, Patience::task_timeout);
      if (verdict == Verdict::passed) return true;
      if (verdict == Verdict::hung && ++hangs == most_hangs) break;
    }
    baseline_ = {};
    const bool may_all_be_bad = items_.size() <= owner_.rules_.most_without_baseline;
    return (may_all_be_bad && probe_with({}, Patience::task_timeout) == Verdict::passed) ||
           give_up(Kind::nothing_passes);
  }

  /// Runs the stage on the baseline and `range`, in the input's order.
  Verdict probe_with(ItemRange range, Patience patience) {
    auto [first, second] = std::minmax(baseline_, range, [](auto& a, auto& b) { return a.begin < b.begin; });
    ItemSelection selection = owner_.remaining(first);
    if (second.end > first.end) {
      std::ranges::copy(owner_.remaining({std::max(first.end, second.begin), second.end}),
                        std::back_inserter(selection));
    }
    return probe_(selection, patience);
  }

  [[nodiscard]] bool is_in_baseline(std::uint64_t item) const {
    return item >= baseline_.begin && item < baseline_.end;
  }

  Verdict try_range(ItemRange range, Patience patience = Patience::short_wait) {
    const bool adds_nothing = std::ranges::all_of(owner_.remaining(range), [&](ItemRange part) {
      return is_in_baseline(part.begin) && is_in_baseline(part.end - 1);
    });
    if (adds_nothing) return Verdict::passed;
    return probe_with({needs_context_ ? items_.begin : range.begin, range.end}, patience);
  }

  /// Whether `range`, which fails with the baseline alone, passes after all the items that come before it.
  bool passes_in_context(ItemRange range, Verdict verdict) {
    // Each check feeds the stage much of its input, so only the first suspects get one.
    constexpr std::uint64_t most_checks = 20;
    if (needs_context_ || found_ >= most_checks) return false;
    const Patience patience = verdict == Verdict::hung ? Patience::short_wait : Patience::task_timeout;
    needs_context_ = probe_with({items_.begin, range.end}, patience) == Verdict::passed;
    return needs_context_;
  }

  /// `verdict` is how the stage has failed on `range`.
  bool narrow(ItemRange range, Verdict verdict) {  // NOLINT(misc-no-recursion)
    if (range.size() <= 1) return skip_if_confirmed(range, verdict);
    const std::uint64_t middle = range.begin + range.size() / 2;
    bool has_half_failed = false;
    for (const ItemRange half : {ItemRange{range.begin, middle}, {middle, range.end}}) {
      const Verdict of_half = try_range(half);
      if (of_half == Verdict::passed) continue;
      has_half_failed = true;
      if (!narrow(half, of_half)) return false;
    }
    return has_half_failed || narrow_across(range, middle, verdict);
  }

  /// Finds the shortest range round `middle` that fails, where neither half of `range` does.
  bool narrow_across(ItemRange range, std::uint64_t middle, Verdict verdict) {
    if (!fails_again(range, verdict)) return true;
    const auto fails = [&](ItemRange part) {
      return try_range(part, Patience::task_timeout) != Verdict::passed;
    };
    for (std::uint64_t passing_end = middle; range.end - passing_end > 1;) {
      const std::uint64_t end = passing_end + (range.end - passing_end) / 2;
      (fails({range.begin, end}) ? range.end : passing_end) = end;
    }
    for (std::uint64_t passing_begin = middle; passing_begin - range.begin > 1;) {
      const std::uint64_t begin = range.begin + (passing_begin - range.begin) / 2;
      (fails({begin, range.end}) ? range.begin : passing_begin) = begin;
    }
    if (range.size() > owner_.rules_.most_adjacent) return give_up(Kind::not_adjacent, range);
    return skip_if_confirmed(range, verdict);
  }

  bool fails_again(ItemRange range, Verdict before) {
    if (try_range(range, Patience::task_timeout) != Verdict::passed) return true;
    // A stage that seemed to hang may only have been slow.
    if (before == Verdict::failed) owner_.is_flaky_ = true;
    return false;
  }

  /// Alternates between the baseline alone and with `range`, so that an outage is not blamed on an item.
  bool skip_if_confirmed(ItemRange range, Verdict verdict) {
    // A stage that fails at random passes one round with a chance of at most 1 in 4. The first item needs
    // many rounds, since nothing yet shows that the stage is not of that kind.
    const bool is_in_doubt = owner_.is_flaky_ || owner_.skipped_.empty();
    const int rounds_if_failed = is_in_doubt ? 10 : 2;
    const int rounds = verdict == Verdict::hung ? 1 : rounds_if_failed;
    const ItemRange without = needs_context_ ? ItemRange{items_.begin, range.begin} : ItemRange{};
    for (int round = 0; round < rounds; ++round) {
      if (probe_with(without, Patience::task_timeout) != Verdict::passed) return give_up(Kind::unreliable);
      if (!fails_again(range, verdict)) return true;
    }
    if (passes_in_context(range, verdict)) return true;
    for (std::uint64_t item = range.begin; item < range.end; ++item) {
      if (!is_in_baseline(item)) owner_.skipped_.insert(item);
      if (owner_.skipped_.size() > owner_.rules_.most_skipped) return give_up(Kind::too_many);
    }
    if (++found_ < next_estimate_at_) return true;
    next_estimate_at_ *= 8;
    return !has_far_too_many() || give_up(Kind::too_many);
  }

  /// Estimates the share of bad items from samples, since finding every one of thousands would take long.
  bool has_far_too_many() {
    const std::uint64_t samples = std::max<std::uint64_t>(24, found_);
    const std::uint64_t allowed = owner_.rules_.most_skipped;
    if (needs_context_ || allowed < samples || allowed > items_.size() / 2) return false;
    std::mt19937_64 random(found_);
    // Single items show a large cluster. Longer samples show bad items that are spread thinly.
    for (const std::uint64_t length : std::set<std::uint64_t>{1, items_.size() / allowed / 4}) {
      if (length == 0) continue;
      const std::uint64_t places = items_.size() / length;
      std::uint64_t failures = 0;
      for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t begin = items_.begin + random() % places * length;
        if (try_range({begin, begin + length}) == Verdict::failed) ++failures;
      }
      if (is_beyond_chance(failures, samples, static_cast<double>(allowed) / static_cast<double>(places)))
        return true;
    }
    return false;
  }

  BadItemSearch& owner_;
  ItemRange items_;
  const Probe& probe_;
  ItemRange baseline_;
  /// The stage has failed on a good item for lack of an earlier one, so each probe now has all earlier items.
  bool needs_context_ = false;
  std::uint64_t found_ = 0;
  std::uint64_t next_estimate_at_ = 4;
};

std::optional<SearchFailure> BadItemSearch::search(ItemRange items, const Probe& probe) {
  Bisection bisection(*this, items, probe);
  bisection.run();
  return bisection.failure;
}

ItemSelection BadItemSearch::remaining(ItemRange items) const {
  ItemSelection selection;
  for (auto bad = skipped_.lower_bound(items.begin); bad != skipped_.end() && *bad < items.end; ++bad) {
    if (*bad > items.begin) selection.push_back({items.begin, *bad});
    items.begin = *bad + 1;
  }
  if (items.begin < items.end) selection.push_back(items);
  return selection;
}

}  // namespace faro::task_runner
