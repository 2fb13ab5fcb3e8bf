#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "shuffle_protocol/ids.hpp"
#include "task_runner/engine/status/counters.hpp"

namespace faro::task_runner {

/// The counters of each task, in about three bytes a counter, where a Counters takes over a hundred. They
/// cannot just be added up as tasks end, since a map whose output is lost runs again.
class TaskCounters {
 public:
  /// Replaces what an earlier attempt of the task has counted.
  void set(const shuffle_protocol::TaskAttemptId& attempt, const Counters& counters);
  void add_to(Counters& total, const shuffle_protocol::TaskAttemptId& attempt) const;

 private:
  /// A group, and a counter in it.
  using Name = std::pair<std::string, std::string>;

  std::map<Name, std::size_t> numbers_;
  /// By number. They point into `numbers_`.
  std::vector<const Name*> names_;
  /// For each task, the number and the value of each counter, as vints.
  std::map<shuffle_protocol::TaskType, std::vector<std::string>> packed_;
};

}  // namespace faro::task_runner
