#include "task_runner/plan/parallel_maps.hpp"

#include <algorithm>

#include "task_runner/plan/picks.hpp"

namespace faro::task_runner {
namespace {

std::uint64_t divide_up(std::uint64_t amount, std::uint64_t unit) { return (amount + unit - 1) / unit; }

bool is_whole_file(const std::vector<FileSplit>& splits, std::size_t index) {
  return splits[index].start == 0 && (index + 1 == splits.size() || splits[index + 1].start == 0);
}

/// Each of a file's maps decompresses all of it, so a file gets no more maps than the job needs: enough that
/// a slot's work comes in four pieces, which lets the slots end at about the same time. One file gets every
/// slot, and each of many files gets one map.
std::uint64_t shares_for(std::uint64_t weight, std::uint64_t total, std::size_t slots) {
  constexpr std::uint64_t pieces_per_slot = 4;
  return std::min<std::uint64_t>(divide_up(weight, divide_up(total, pieces_per_slot * slots)), slots);
}

/// The small files get their part of the slots, in whole rounds if they need more than one.
std::size_t shared_maps_for(std::uint64_t weight, std::uint64_t total, std::size_t slots) {
  // This bounds the work that a failed attempt loses.
  constexpr std::uint64_t heaviest_map = std::uint64_t{64} << 20;
  const std::size_t maps = divide_up(weight, std::min(divide_up(total, slots), heaviest_map));
  return maps > slots ? divide_up(maps, slots) * slots : maps;
}

void deal(const FileSplit& whole, std::uint64_t shares, ParallelMaps& result) {
  const std::uint64_t length = divide_up(whole.length, shares);
  result.dealt_files[whole.path] = {.size = whole.length, .split_length = length};
  for (std::uint64_t start = 0; start < whole.length; start += length)
    result.maps.push_back({{whole.path, start, std::min(length, whole.length - start)}});
}

}  // namespace

ParallelMaps parallel_maps(const std::vector<FileSplit>& splits, const ParallelRules& rules) {
  const auto weight_of = [&](const std::vector<FileSplit>& some) {
    std::uint64_t weight = 0;
    for (const FileSplit& split : some) weight += rules.weight_of(split);
    return weight;
  };
  const std::uint64_t total = weight_of(splits);
  ParallelMaps result;
  std::vector<FileSplit> small;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const FileSplit& split = splits[i];
    const bool is_small = split.length <= largest_small_file;
    const bool can_deal =
        rules.may_deal && !is_small && is_whole_file(splits, i) && rules.is_unsplittable(split.path);
    const std::uint64_t shares = can_deal ? shares_for(rules.weight_of(split), total, rules.slots) : 1;
    if (shares > 1) {
      deal(split, shares, result);
    } else if (rules.may_share && is_small && is_whole_file(splits, i)) {
      small.push_back(split);
    } else {
      result.maps.push_back({split});
    }
  }
  if (!small.empty()) {
    const std::size_t maps = shared_maps_for(weight_of(small), total, rules.slots);
    std::ranges::move(pack_splits(small, maps, rules.weight_of), std::back_inserter(result.maps));
  }

  std::vector<std::pair<std::uint64_t, MapInput>> weighed;
  weighed.reserve(result.maps.size());
  for (MapInput& map : result.maps) weighed.emplace_back(weight_of(map), std::move(map));
  std::ranges::stable_sort(weighed, std::greater(), [](const auto& map) { return map.first; });
  std::ranges::transform(weighed, result.maps.begin(), [](auto& map) { return std::move(map.second); });
  return result;
}

std::size_t least_parallel_reduces(std::uint64_t bytes, std::size_t slots) {
  constexpr std::uint64_t smallest_reduce = std::uint64_t{64} << 10;
  return std::min<std::uint64_t>(std::max<std::uint64_t>(bytes / smallest_reduce, 2), slots);
}

}  // namespace faro::task_runner
