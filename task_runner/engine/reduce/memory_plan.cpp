#include "task_runner/engine/reduce/memory_plan.hpp"

#include <algorithm>

namespace faro::task_runner {
namespace {

/// Streams may use this much on top of the budget, so that a small budget is not all spent on them.
constexpr std::uint64_t stream_allowance = std::uint64_t{8} << 20;
/// A merge's writer and its compressor hold about as much as this many readers.
constexpr std::uint64_t writer_streams = 2;
/// Bookkeeping: the scheduler's state for one map, and the name, reader and merge entry of one output in
/// memory.
constexpr std::uint64_t bookkeeping_per_map = 200;
constexpr std::uint64_t bookkeeping_per_segment = 768;
/// Bookkeeping may use this much on top of the budget.
constexpr std::uint64_t bookkeeping_allowance = std::uint64_t{8} << 20;

/// Where only some memory lasts, the last merge's streams may use this much on top of it.
constexpr std::uint64_t lasting_stream_allowance = std::uint64_t{4} << 20;
/// Hadoop's default merge factor.
constexpr std::uint64_t usual_factor = 10;

std::uint64_t part_of(std::uint64_t whole, double share) {
  return std::min(whole, static_cast<std::uint64_t>(static_cast<double>(whole) * share));
}

std::uint64_t excess(std::uint64_t size, std::uint64_t allowance) { return size - std::min(size, allowance); }

}  // namespace

MemoryPlan plan_memory(const ShuffleOptions& options, const SortSpec& spec, std::size_t lent,
                       std::size_t maps) {
  const MemoryOptions& memory = options.memory;
  const std::uint64_t total = std::min<std::uint64_t>(memory.total.value_or(lent), lent);
  const std::uint64_t stream =
      MemoryPlan::read_buffer + (spec.format.codec ? spec.format.codec->reader_memory() : 0);
  const std::uint64_t affordable =
      std::max((stream_allowance + total / 2) / stream, writer_streams + 3) - writer_streams;

  MemoryPlan plan;
  plan.parallel_copies = std::min<std::uint64_t>(options.fetch.parallel_copies, affordable / 2);
  plan.factor =
      std::max<std::uint64_t>(2, std::min<std::uint64_t>(spec.factor, affordable - plan.parallel_copies));
  if (const std::uint64_t others = plan.parallel_copies + writer_streams; memory.widens_merges)
    plan.factor = std::max<std::uint64_t>(plan.factor, excess(stream_allowance / stream, others));
  plan.leaves_in_place = memory.leaves_in_place;
  const std::uint64_t lasting = std::min(total, memory.lasting.value_or(total));
  plan.returns_pages = lasting < total;
  if (plan.returns_pages) {
    const std::uint64_t lasting_streams = (lasting_stream_allowance + lasting / 4) / stream;
    plan.factor = std::min(plan.factor, std::max(usual_factor, lasting_streams));
  }
  const std::uint64_t streams = (plan.parallel_copies + plan.factor + writer_streams) * stream;
  const std::uint64_t most_segments =
      std::clamp<std::uint64_t>(total / 8 / bookkeeping_per_segment, 4'096, 16'384);
  const std::uint64_t bookkeeping =
      maps * bookkeeping_per_map + std::min<std::uint64_t>(maps, most_segments) * bookkeeping_per_segment;
  std::uint64_t left = total - std::min(total, excess(streams, stream_allowance));
  // Keep a quarter for the pool: with no pool at all, each of very many outputs would become a file.
  left -= std::min(left / 4 * 3, excess(bookkeeping, bookkeeping_allowance));
  plan.pool = std::min(left, part_of(total, memory.buffer_share));
  plan.keep = part_of(plan.pool, memory.keep_share);
  plan.uncombined = memory.uncombined;
  if (plan.returns_pages) {
    const std::uint64_t stream_cost = excess(plan.factor * stream, lasting_stream_allowance);
    plan.keep = std::min(plan.keep, lasting - std::min(lasting / 4, stream_cost));
  }
  // If one pass can read a file for each map, an output that cannot stay in memory goes straight to a file.
  // That spares it a merge, and the pool's pages are never touched.
  const bool skips_merges = plan.returns_pages && maps <= plan.factor;
  if (skips_merges) plan.pool = plan.keep;
  plan.limits = {
      .largest_kept = part_of(plan.pool, memory.single_share.value_or(1)),
      .largest_awaited = skips_merges ? 0 : part_of(plan.pool, memory.single_share.value_or(0.25)),
      .first_merge_at =
          memory.merge_share && !skips_merges ? part_of(plan.pool, *memory.merge_share) : plan.pool + 1,
      .merge_at = part_of(plan.pool, memory.merge_share.value_or(0.66)),
      .expected_outputs = memory.merge_share ? 0 : maps,
      .most_segments = most_segments,
  };
  if (memory.merges_in_memory) {
    plan.limits.merge_in_memory_at = std::max<std::size_t>(
        2, memory.in_memory_merge_count > 0 ? memory.in_memory_merge_count : spec.factor);
  }
  return plan;
}

}  // namespace faro::task_runner
