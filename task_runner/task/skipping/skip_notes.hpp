#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "task_runner/plan/serialization.hpp"

namespace faro::task_runner {

/// Where Hadoop saves skipped records, below the job's output. Each file is named for its attempt.
inline constexpr std::string_view skipped_records_folder = "_logs/skip";
/// Where an attempt leaves its SkipNotes. The driver reads and removes them when the job ends.
inline constexpr std::string_view skip_notes_folder = "_logs/skip-notes";

/// What one attempt has skipped, or all the maps or all the reduces of a job.
struct SkipNotes {
  static constexpr std::size_t most_places = 100;

  bool is_map = true;
  std::uint64_t skipped = 0;
  /// Including the skipped ones.
  std::uint64_t items = 0;
  /// The first of the skipped items, in printable text.
  std::vector<std::string> places = {};
  /// The error of the first failure.
  std::string cause = {};

  void add(const SkipNotes& more);
  /// As in "skipped 3 bad records of 60000", and a line for each place. `saved_in` is empty if they were not
  /// saved.
  [[nodiscard]] std::string describe(const std::string& saved_in) const;
};

FARO_FIELDS(SkipNotes, is_map, skipped, items, places, cause);

/// A line, to follow an error, that says that more than `allowed` of `items` are bad.
std::string too_many_bad(bool is_map, std::uint64_t allowed, std::uint64_t items);
/// Whether an attempt's error ends with that line.
bool tells_of_too_many_bad(std::string_view error);

}  // namespace faro::task_runner
