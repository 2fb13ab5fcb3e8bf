#include "task_runner/reduce/order_check.hpp"

#include <fmt/core.h>

#include "index_format/writables.hpp"
#include "os/log.hpp"

namespace faro::task_runner {

void OrderCheck::look_at(std::span<const index_format::Record> records) {
  if (has_warned_ || records.empty()) return;
  std::string_view before = last_key_;
  for (const index_format::Record& record : records) {
    if (++seen_ > 1 && order_.compare(before, record.key) > 0) {
      os::log(os::LogLevel::warning,
              fmt::format("record {} is out of order, so equal keys may be apart. The maps sorted by another "
                          "{} or key class, or a combiner changed keys",
                          seen_, index_format::sort_comparator_key));
      has_warned_ = true;
      return;
    }
    before = record.key;
  }
  last_key_ = before;
}

}  // namespace faro::task_runner
