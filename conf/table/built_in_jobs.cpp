#include <array>

#include "conf/setting.hpp"

namespace faro::conf {

Section built_in_jobs_section() {
  static constexpr auto settings = std::to_array<Setting>({
      {.name = "mapreduce.terasort.partitions.sample",
       .type = Type::integer,
       .fallback = "100000",
       .minimum = 1,
       .maximum = 1e8,
       .help = "How many keys terasort reads to choose its partitions."},
      {.name = "mapreduce.terasort.num.partitions",
       .type = Type::integer,
       .fallback = "10",
       .minimum = 1,
       .help = "The most splits that it reads them from."},
  });
  return {"Built-in jobs", settings};
}

}  // namespace faro::conf
