#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "task_runner/engine/reduce/memory_plan.hpp"

namespace faro::task_runner {

class MemoryBudget;

/// A contiguous block of a MemoryBudget's memory. Destroying the lease gives the block back.
class Lease {
 public:
  Lease() = default;
  Lease(Lease&& other) noexcept
      : budget_(std::exchange(other.budget_, nullptr)),
        bytes_(other.bytes_),
        is_filling_(other.is_filling_) {}
  Lease& operator=(Lease&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(bytes_, other.bytes_);
    std::swap(is_filling_, other.is_filling_);
    return *this;
  }
  ~Lease();

  explicit operator bool() const { return budget_ != nullptr; }
  [[nodiscard]] std::span<char> bytes() const { return bytes_; }

 private:
  friend class MemoryBudget;
  Lease(MemoryBudget& budget, std::span<char> bytes) : budget_(&budget), bytes_(bytes) {}

  MemoryBudget* budget_ = nullptr;
  std::span<char> bytes_;
  bool is_filling_ = true;
};

/// Sorted records and their end marker, in memory.
struct MemorySegment {
  Lease lease;
  /// Within the lease.
  std::string_view raw;
  std::string name;
  bool is_merged = false;
  /// The number of the map that it came from.
  std::uint32_t map = 0;
};

/// Decides where each map output goes and when memory is merged, and holds the outputs meanwhile. It never
/// gives out more than it has, does no I/O and never blocks. Thread-safe. Its callbacks run under its lock,
/// so they must do no more than wake a thread.
class MemoryBudget {
 public:
  enum class Place { memory, disk, wait };
  struct Grant {
    Place place = Place::wait;
    Lease lease = {};
  };
  struct Merge {
    std::vector<MemorySegment> inputs;
    /// Room for the result. Without it, the merge goes to disk.
    Lease output = {};
  };

  /// `on_merge_due` is called whenever take_merge() may have a merge to return.
  MemoryBudget(std::span<char> memory, const BudgetLimits& limits, std::function<void()> on_merge_due);
  ~MemoryBudget() { take_all(); }

  /// If the result is `wait`, `on_room` is called once, when it is worth asking again. With an empty
  /// `on_room`, the caller is not counted as waiting. `size` is not 0.
  Grant reserve(std::uint64_t size, std::function<void()> on_room);
  void commit(MemorySegment segment);
  std::optional<Merge> take_merge();
  std::vector<MemorySegment> take_all();
  /// The memory that no lease holds.
  [[nodiscard]] std::vector<std::span<char>> free_blocks() const;
  /// The bytes of all leases.
  [[nodiscard]] std::uint64_t reserved() const;

 private:
  friend class Lease;
  Lease allocate(std::uint64_t size);
  void release(const Lease& lease);
  [[nodiscard]] bool must_spill() const;
  [[nodiscard]] std::optional<std::uint64_t> last_bytes_to_come() const;
  std::vector<MemorySegment> take_oldest(std::uint64_t bytes);
  [[nodiscard]] bool may_merge_in_memory() const;
  std::optional<Merge> take_merge_in_memory();

  std::span<char> memory_;
  BudgetLimits limits_;
  std::function<void()> on_merge_due_;
  mutable std::mutex mutex_;
  /// The free blocks: their sizes by offset. No two are adjacent.
  std::map<std::size_t, std::size_t> free_;
  std::uint64_t reserved_ = 0;
  /// Leases that are neither committed nor given back.
  std::size_t filling_ = 0;
  std::vector<std::function<void()>> waiters_;
  bool has_spilled_ = false;
  std::uint64_t committed_bytes_ = 0;
  /// Committed segments that are not the result of a merge.
  std::size_t unmerged_ = 0;
  std::vector<MemorySegment> committed_;
  /// The number and size of all the outputs that were ever committed.
  std::size_t arrived_ = 0;
  std::uint64_t arrived_bytes_ = 0;
};

}  // namespace faro::task_runner
