#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "faro/key_type.hpp"

namespace faro::task_runner {

using Keys = std::span<const std::string_view>;

/// Why a built-in order is used no longer.
enum class OrderChange {
  uncovered_key,  ///< A key has no byte-comparable form.
  rejected,       ///< The comparator, or an input of a merge, has keys in another order.
};

/// A comparator outside faro, such as a Java job's. A call is slow, so each takes many keys. Any thread may
/// call it, but one at a time. A returned span is valid until the next call.
class ExternalComparator {
 public:
  /// Merges inputs whose keys it is given a window at a time.
  class Merge {
   public:
    virtual ~Merge() = default;
    /// Gives an input its next keys, or none at its end. Once every input has had its first, this returns the
    /// input of each key in merged order, up to the end of a window. That window is the next to refill. The
    /// result is empty when all inputs have ended.
    virtual std::span<const std::int32_t> refill(std::size_t input, Keys keys) = 0;
  };

  virtual ~ExternalComparator() = default;
  /// Whether the first `ordered` keys are in order, and none of the others comes before the last of those.
  virtual bool accepts(Keys keys, std::size_t ordered) = 0;
  /// The indexes of the keys in sorted order. Empty if they are in order already.
  virtual std::span<const std::int32_t> sort(Keys keys) = 0;
  /// For two inputs or more.
  virtual std::unique_ptr<Merge> start_merge(std::size_t inputs) = 0;
};

/// The order of an external comparator. Sort and merge recognise this class, and never call compare() in a
/// loop. They use the built-in equivalent, if there is one, and have the comparator check the result. From
/// the first key that either refuses, the comparator does the rest.
class ExternalOrder final : public KeyOrder {
 public:
  /// The keys of one call to the comparator should take about this many bytes.
  static constexpr std::size_t call_bytes = std::size_t{256} << 10;

  struct Parts {
    std::unique_ptr<ExternalComparator> comparator;
    /// May be null.
    std::shared_ptr<const KeyOrder> built_in = {};
    /// Whether to check only some neighbours. The built-in order's compare() must then take any key.
    bool samples = false;
    /// Called at most once, when the built-in order is given up.
    std::function<void(OrderChange)> on_change = [](OrderChange) {};
  };

  explicit ExternalOrder(Parts parts)
      : parts_(std::move(parts)), uses_built_in_(parts_.built_in != nullptr) {}

  [[nodiscard]] int compare(std::string_view left, std::string_view right) const override;
  [[nodiscard]] Form form() const override { return uses_built_in_ ? parts_.built_in->form() : Form::opaque; }
  bool normalise(std::string_view key, std::string& out) const override {
    return parts_.built_in->normalise(key, out);
  }

  [[nodiscard]] ExternalComparator& comparator() const { return *parts_.comparator; }
  [[nodiscard]] bool uses_built_in() const { return uses_built_in_; }
  [[nodiscard]] bool samples() const { return parts_.samples && uses_built_in_; }

  /// Whether `ordered` is in order, and none of `later` comes before its last key. It takes any number.
  [[nodiscard]] bool accepts(Keys ordered, Keys later = {}) const;
  /// Whether a merge of so many inputs must check its next records.
  [[nodiscard]] bool is_check_due(std::size_t records, std::size_t inputs) const;
  void note_unchecked_records() const { has_unchecked_records_ = true; }
  [[nodiscard]] bool has_unchecked_records() const { return has_unchecked_records_; }

  void give_up_built_in(OrderChange change) const;
  /// The same, for a reason that lies among `keys`. Throws if the two orders disagree about those, and
  /// records have been passed on unchecked, since they may be out of order too.
  void give_up_built_in(Keys keys) const;

 private:
  Parts parts_;
  // The map's thread reads this while the spill thread sorts. The rest belongs to the comparator's caller.
  mutable std::atomic<bool> uses_built_in_;
  mutable bool has_unchecked_records_ = false;
  mutable std::int64_t records_until_check_ = 0;
};

}  // namespace faro::task_runner
