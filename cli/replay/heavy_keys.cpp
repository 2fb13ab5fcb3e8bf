#include "cli/replay/heavy_keys.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "os/error.hpp"

namespace faro::cli {
namespace {

constexpr std::size_t most_keys = 10;
constexpr std::size_t longest_text = 80;

}  // namespace

void HeavyKeys::add(std::span<const Record> records) {
  for (const Record& record : records) {
    // Hadoop's key field comparator finds a key that lacks the field less than itself.
    if (current_.records == 0 || (record.key != key_ && order_.compare(key_, record.key) != 0)) {
      end_key();
      key_ = record.key;
    }
    ++current_.records;
    current_.bytes += record.key.size() + record.value.size();
  }
}

std::vector<HeavyKey> HeavyKeys::finish() {
  end_key();
  return std::move(heaviest_);
}

void HeavyKeys::end_key() {
  HeavyKey ended = std::exchange(current_, {});
  bytes_ += ended.bytes;
  if (ended.records == 0 || (heaviest_.size() == most_keys && ended.bytes <= heaviest_.back().bytes)) return;
  type_.append_text(key_, ended.text);
  ended.text = os::printable(ended.text, longest_text);
  const auto place = std::ranges::upper_bound(heaviest_, ended.bytes, std::greater(), &HeavyKey::bytes);
  heaviest_.insert(place, std::move(ended));
  if (heaviest_.size() > most_keys) heaviest_.pop_back();
}

}  // namespace faro::cli
