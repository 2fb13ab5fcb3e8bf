#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "index_format/key_type.hpp"
#include "index_format/record.hpp"

namespace faro::task_runner {

/// Logs one warning if the records that it is shown are out of order. A map output does not say how it was
/// sorted, and a merge under another order loses no record, so nothing else would tell.
class OrderCheck {
 public:
  explicit OrderCheck(const index_format::KeyOrder& order) : order_(order) {}

  void look_at(std::span<const index_format::Record> records);

 private:
  const index_format::KeyOrder& order_;
  std::string last_key_;
  std::uint64_t seen_ = 0;
  bool has_warned_ = false;
};

}  // namespace faro::task_runner
