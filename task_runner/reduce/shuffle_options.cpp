#include "task_runner/reduce/shuffle_options.hpp"

namespace faro::task_runner {

ShuffleOptions shuffle_options(const conf::Settings& settings) {
  const auto share = [&](std::string_view key) {
    return settings.is_set(key) ? std::optional(settings.real(key)) : std::nullopt;
  };
  MemoryOptions memory{
      .buffer_share = share("mapreduce.reduce.shuffle.input.buffer.percent").value_or(1),
      .single_share = share("mapreduce.reduce.shuffle.memory.limit.percent"),
      .merge_share = share("mapreduce.reduce.shuffle.merge.percent"),
      .keep_share = share("mapreduce.reduce.input.buffer.percent").value_or(1),
      .merges_in_memory = settings.flag("mapreduce.reduce.merge.memtomem.enabled"),
      .in_memory_merge_count =
          static_cast<std::size_t>(settings.integer("mapreduce.reduce.merge.memtomem.threshold")),
  };
  if (const char* key = "mapreduce.reduce.memory.totalbytes"; settings.is_set(key))
    memory.total = settings.bytes(key);
  return {.fetch = fetcher::fetch_options(settings),
          .memory = memory,
          .checks_order = settings.flag("faro.shuffle.check.order")};
}

}  // namespace faro::task_runner
