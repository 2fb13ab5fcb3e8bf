#include "task_runner/plan/value_sort_options.hpp"

#include <fmt/core.h>

#include "conf/settings.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/streaming.hpp"
#include "conf/text.hpp"

namespace faro::task_runner {

std::optional<ValueSortOptions> value_sort_options(const JobRules& rules, const conf::Settings& settings) {
  if (!rules.runs_commands || settings.get(conf::map_side.reduces) == 0 ||
      !settings.get(conf::streaming.sort_values)) {
    return std::nullopt;
  }
  if (settings.is_set(conf::formats.group_comparator_options) &&
      (settings.is_set(conf::formats.group_comparator) ||
       settings.is_set(conf::formats.combiner_group_comparator))) {
    settings.refuse(conf::streaming.sort_values,
                    fmt::format("{} joins several keys in a group, whose values then follow the order of "
                                "those keys. Use one of the two.",
                                conf::formats.group_comparator_options.name));
  }
  const std::string protocol = conf::lowered(conf::trimmed(settings.get(conf::streaming.reduce_input)));
  return ValueSortOptions{.by_text = protocol != "rawbytes" && protocol != "typedbytes"};
}

}  // namespace faro::task_runner
