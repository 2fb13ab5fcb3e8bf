#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

namespace faro::task_runner {

/// Items by their numbers, from `begin` up to `end`. An item is a map's record or a reduce's group.
struct ItemRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  bool operator==(const ItemRange&) const = default;
};

/// Ranges in rising order, none of them empty.
using ItemSelection = std::vector<ItemRange>;

enum class Verdict { passed, failed, hung };

/// How long a silent stage is waited for. Nothing is skipped on the evidence of a short wait.
enum class Patience { short_wait, task_timeout };

/// Why a search has given up.
struct SearchFailure {
  enum class Kind {
    /// The stage failed on every selection that was tried.
    nothing_passes,
    /// The stage failed on items that it had passed before.
    unreliable,
    too_many,
    /// The stage fails only on several items together, of which `items` has the first and the last.
    not_adjacent,
  };

  Kind kind = Kind::nothing_passes;
  ItemRange items = {};
};

/// Finds the items on which a stage fails, by running it on halves of its input. It does no I/O itself.
///
/// The search first finds a baseline: a few items on which the stage succeeds. Every later probe includes
/// them, so a stage that needs a header line, or some input at all, is not misjudged. An item is bad only if
/// the baseline passes without it and fails with it, again and again, and if the items before it do not
/// make it pass.
class BadItemSearch {
 public:
  struct Rules {
    /// The most adjacent items that are skipped because they fail together.
    std::uint64_t most_adjacent = 1;
    std::uint64_t most_skipped = 0;
    /// Up to this many items may all be bad, if the stage succeeds on empty input.
    std::uint64_t most_without_baseline = 0;
  };

  /// Runs the stage on these items, and drops its output.
  using Probe = std::function<Verdict(const ItemSelection&, Patience)>;

  explicit BadItemSearch(Rules rules) : rules_(rules) {}

  /// Adds to skipped() what makes the stage fail on `items`, which are the input of one run of it. It may
  /// find nothing, if the failure does not repeat, and a further call may find more.
  std::optional<SearchFailure> search(ItemRange items, const Probe& probe);

  [[nodiscard]] const std::set<std::uint64_t>& skipped() const { return skipped_; }
  /// `items` without the skipped ones.
  [[nodiscard]] ItemSelection remaining(ItemRange items) const;

 private:
  class Bisection;

  Rules rules_;
  std::set<std::uint64_t> skipped_;
  /// A failure has not repeated, so more evidence is needed before an item is blamed.
  bool is_flaky_ = false;
};

}  // namespace faro::task_runner
