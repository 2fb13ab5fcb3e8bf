#include "task_runner/task/skipping/skip_notes.hpp"

#include <fmt/core.h>

#include "conf/table/skipping.hpp"

namespace faro::task_runner {
namespace {

std::string too_many_ending() {
  return fmt::format("are bad, which is too many to skip. The limit is {}.", conf::skipping.max_percent.name);
}

}  // namespace

void SkipNotes::add(const SkipNotes& more) {
  skipped += more.skipped;
  items += more.items;
  for (const std::string& place : more.places)
    if (places.size() < most_places) places.push_back(place);
  if (cause.empty()) cause = more.cause;
}

std::string SkipNotes::describe(const std::string& saved_in) const {
  std::string text = fmt::format("skipped {} bad {}{} of {}{}", skipped, is_map ? "record" : "group",
                                 skipped == 1 ? "" : "s", items,
                                 saved_in.empty() ? "" : ", saved in " + os::printable(saved_in));
  for (const std::string& place : places) text += "\n  " + place;
  if (skipped > places.size()) text += fmt::format("\n  and {} more", skipped - places.size());
  return text + "\n  The first failure: " + cause.substr(0, cause.find('\n'));
}

std::string too_many_bad(bool is_map, std::uint64_t allowed, std::uint64_t items) {
  return fmt::format("\n  More than {} of {} {} {}", allowed, items, is_map ? "records" : "groups",
                     too_many_ending());
}

bool tells_of_too_many_bad(std::string_view error) { return error.ends_with(too_many_ending()); }

}  // namespace faro::task_runner
