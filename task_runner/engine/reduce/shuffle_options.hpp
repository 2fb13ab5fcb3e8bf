#pragma once

#include <cstdint>
#include <optional>

#include "fetcher/fetch_options.hpp"

namespace faro::task_runner {

/// How a reduce uses its memory. Hadoop's defaults reserve heap for Java's own objects, and send every byte
/// through the disk. So in faro, a share that is not set gets the value that keeps the most data in memory.
struct MemoryOptions {
  /// mapreduce.reduce.memory.totalbytes: the most of the caller's memory to use.
  std::optional<std::uint64_t> total = {};
  /// The share of the total that holds map outputs. The shares below are shares of that.
  double buffer_share = 1;
  /// A larger output goes to disk. If unset, an output goes to disk only if it finds no room and is larger
  /// than a quarter of the buffer.
  std::optional<double> single_share = {};
  /// Fetched outputs are merged to disk when they fill this share. If unset, no merge starts until memory has
  /// run out once.
  std::optional<double> merge_share = {};
  /// What may stay in memory while the reducer runs.
  double keep_share = 1;
  /// If set, only this much of the memory may stay resident once the reducer starts, since the reducer may
  /// need the rest of the container.
  std::optional<std::uint64_t> lasting = {};
  /// This many bytes are merged from memory to disk before the combiner takes part.
  std::uint64_t uncombined = 0;
  /// An output that finds no room in memory is merged from its map's file, if it was read from there.
  bool leaves_in_place = false;
  /// A merge may read more files than the job's factor, while their buffers take nothing from the budget.
  bool widens_merges = false;
  bool merges_in_memory = false;
  /// How many outputs start such a merge. 0 means the merge factor.
  std::size_t in_memory_merge_count = 0;
};

struct ShuffleOptions {
  fetcher::FetchOptions fetch = {};
  MemoryOptions memory = {};
  /// Throw CorruptData if the merged records are out of order.
  bool checks_order = false;
  /// A core is idle, so a large last merge runs on a thread of its own.
  bool merges_ahead = false;
};

}  // namespace faro::task_runner
