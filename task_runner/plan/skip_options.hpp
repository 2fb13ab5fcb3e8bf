#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "task_runner/plan/task_plan.hpp"

namespace faro::task_runner {

/// How the maps, or the reduces, skip bad records. A reduce skips whole groups.
struct SkipRules {
  /// The most adjacent records that are skipped for one failure. 0 means that nothing is skipped.
  std::uint64_t most_adjacent = 0;
  /// The number of the first attempt that skips.
  std::uint32_t first_attempt = 0;
  /// The task has Hadoop's counter of the records that it processed.
  bool counts_processed = false;

  [[nodiscard]] bool is_on() const { return most_adjacent > 0; }
  [[nodiscard]] bool applies_to(std::uint32_t attempt) const { return is_on() && attempt >= first_attempt; }
};

struct SkipOptions {
  /// This many bad records are allowed whatever their share is, so that a small input may have some.
  static constexpr std::uint64_t few_records = 10;

  SkipRules map = {};
  SkipRules reduce = {};
  double most_percent = 0;
  bool saves = true;
  /// Where the skipped records are saved. Empty for Hadoop's place in the output.
  std::string folder = {};
  /// mapreduce.task.timeout. 0 or less means no limit.
  std::chrono::milliseconds timeout = {};
  /// The task runs by itself, so no driver checks and reports what it has skipped.
  bool is_standalone = false;

  [[nodiscard]] bool is_on() const { return map.is_on() || reduce.is_on(); }
  /// How many of its `total` records a task may skip. A small task may hold nothing but a bad record.
  [[nodiscard]] std::uint64_t most_for_task(std::uint64_t total) const;
  /// The same for a whole job, where `few_records` may not be more than half.
  [[nodiscard]] std::uint64_t most_for_job(std::uint64_t total) const;
};

/// Skipping is off for a stage that `job` does not have.
SkipOptions skip_options(const JobDefinition& job, const TaskPlan& plan);

}  // namespace faro::task_runner
