#pragma once

#include <optional>

#include "faro/job_definition.hpp"

namespace faro::conf {
class Settings;
}  // namespace faro::conf

namespace faro::task_runner {

/// How --sort-values orders the values that a combiner or a reducer gets.
struct ValueSortOptions {
  /// Commands get their records as text, so a number is ordered by its digits.
  bool by_text = true;
};

/// Empty unless the job has reduces and sorts its values. Throws BadSettings if its groups span several keys.
std::optional<ValueSortOptions> value_sort_options(const JobRules& rules, const conf::Settings& settings);

}  // namespace faro::task_runner
