#include <array>

#include "conf/setting.hpp"

namespace faro::conf {
namespace {

constexpr Setting share(std::string_view name, std::string_view aliases, std::string_view help) {
  return {.name = name, .type = Type::real, .aliases = aliases, .minimum = 0, .maximum = 1, .help = help};
}

}  // namespace

Section reduce_section() {
  static constexpr auto settings = std::to_array<Setting>({
      {.name = "mapreduce.reduce.memory.totalbytes",
       .type = Type::bytes,
       .aliases = "mapred.job.reduce.total.mem.bytes",
       .help = "The memory of one reduce's shuffle. Unset, it is picked from the machine."},
      share("mapreduce.reduce.shuffle.input.buffer.percent", "mapred.job.shuffle.input.buffer.percent",
            "The share of that memory which holds map outputs. Unset means all."),
      share("mapreduce.reduce.shuffle.memory.limit.percent", "",
            "A map output larger than this share of the buffer goes to disk. Unset means 0.25, but one that "
            "finds room is kept."),
      share(
          "mapreduce.reduce.shuffle.merge.percent", "mapred.job.shuffle.merge.percent",
          "Outputs are merged to disk when they fill this share of the buffer. Unset means when it is full, "
          "and after that 0.66 until the last outputs are near."),
      share("mapreduce.reduce.input.buffer.percent", "mapred.job.reduce.input.buffer.percent",
            "The share of the buffer that may stay in memory while the reducer runs. Unset means all."),
      {.name = "mapreduce.reduce.merge.memtomem.enabled",
       .type = Type::flag,
       .fallback = "false",
       .help = "Merge map outputs in memory while more are fetched."},
      {.name = "mapreduce.reduce.merge.memtomem.threshold",
       .type = Type::integer,
       .minimum = 1,
       .help = "How many outputs such a merge takes. Unset means the merge factor."},
      {.name = "mapreduce.reduce.markreset.buffer.size",
       .type = Type::bytes,
       .fallback = "0",
       .help = "The memory for values after a mark, at least 1 MiB. The rest goes to scratch files."},
      share("mapreduce.reduce.markreset.buffer.percent", "mapred.job.reduce.markreset.buffer.percent",
            "The same, as a share of the reduce's memory, if the size is 0."),
  });
  return {"Reduce memory", settings};
}

}  // namespace faro::conf
