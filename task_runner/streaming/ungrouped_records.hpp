#pragma once

#include <utility>

#include "faro/job_definition.hpp"

namespace faro::task_runner {

/// A reducer's input without the bounds of its groups. Every record has the first key of its group, as in
/// Hadoop's old API, because Streaming sets JobRules::groups_by_first_key.
class UngroupedRecords final : public RecordSource {
 public:
  /// Reads the first batch.
  explicit UngroupedRecords(GroupSource& groups) : groups_(groups), first_(groups.next().records) {}

  /// Whether there are no records at all.
  [[nodiscard]] bool empty() const { return first_.empty(); }

  std::span<const Record> next() override {
    return std::exchange(started_, true) ? groups_.next().records : first_;
  }

 private:
  GroupSource& groups_;
  std::span<const Record> first_;
  bool started_ = false;
};

}  // namespace faro::task_runner
