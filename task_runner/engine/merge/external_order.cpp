#include "task_runner/engine/merge/external_order.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

/// A sampling merge checks one batch, and the next key of each input, for this many times as many records.
constexpr std::size_t merge_sample_ratio = 128;

}  // namespace

int ExternalOrder::compare(std::string_view left, std::string_view right) const {
  if (samples()) return parts_.built_in->compare(left, right);
  if (!comparator().accepts(std::array{left, right}, 2)) return 1;
  return comparator().accepts(std::array{right, left}, 2) ? 0 : -1;
}

bool ExternalOrder::accepts(Keys ordered, Keys later) const {
  std::vector<std::string_view> keys;
  std::size_t in_order = 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < ordered.size() + later.size(); ++i) {
    const std::string_view key = i < ordered.size() ? ordered[i] : later[i - ordered.size()];
    if (in_order > 0 && key == keys[in_order - 1]) continue;
    if (bytes >= call_bytes && keys.size() > 1) {
      if (!comparator().accepts(keys, in_order)) return false;
      keys.assign(1, std::string_view(keys[in_order - 1]));
      in_order = 1;
      bytes = 0;
    }
    keys.push_back(key);
    bytes += key.size() + sizeof(std::string_view);
    if (i < ordered.size()) ++in_order;
  }
  return keys.size() < 2 || comparator().accepts(keys, in_order);
}

bool ExternalOrder::is_check_due(std::size_t records, std::size_t inputs) const {
  if (!samples()) return true;
  if (records_until_check_ <= 0) {
    records_until_check_ = static_cast<std::int64_t>((records + inputs) * merge_sample_ratio);
    return true;
  }
  records_until_check_ -= static_cast<std::int64_t>(records);
  note_unchecked_records();
  return false;
}

void ExternalOrder::give_up_built_in(OrderChange change) const {
  if (uses_built_in_.exchange(false)) parts_.on_change(change);
}

void ExternalOrder::give_up_built_in(Keys keys) const {
  if (has_unchecked_records_) {
    std::vector<std::string_view> sorted(keys.begin(), keys.end());
    std::ranges::stable_sort(sorted, [&](std::string_view left, std::string_view right) {
      return parts_.built_in->compare(left, right) < 0;
    });
    if (!accepts(sorted)) {
      throw os::Error(
          "the job's comparator rejects the order of its built-in equivalent, in which earlier records were "
          "passed on unchecked. The task's next attempt checks every record");
    }
  }
  std::string form;
  const bool covers_all = std::ranges::all_of(keys, [&](std::string_view key) {
    form.clear();
    return normalise(key, form);
  });
  give_up_built_in(covers_all ? OrderChange::rejected : OrderChange::uncovered_key);
}

}  // namespace faro::task_runner
