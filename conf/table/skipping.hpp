#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct SkippingSection {
  static constexpr std::string_view title = "Skipping bad records";

  Integer max_records{
      {.name = "mapreduce.map.skip.maxrecords",
       .fallback = "0",
       .aliases = "mapred.skip.map.max.skip.records",
       .help = "Above 0, maps skip the records on which the mapper fails. It is the most adjacent records "
               "that are skipped for one failure."}};
  Integer max_groups{{.name = "mapreduce.reduce.skip.maxgroups",
                      .fallback = "0",
                      .aliases = "mapred.skip.reduce.max.skip.groups",
                      .help = "The same for the reducer and its groups."}};
  Real max_percent{{.name = "faro.skip.max.percent",
                    .fallback = "5",
                    .minimum = 0,
                    .maximum = 100,
                    .help = "A task or a job fails if more than 10 of its records are bad, and more than "
                            "this share of them."}};
  Integer start_attempts{
      {.name = "mapreduce.task.skip.start.attempts",
       .aliases = "mapred.skip.attempts.to.start.skipping",
       .help = "This many attempts of a task run without skipping, but never its last. Unless set, 0 for "
               "Streaming and 1 for a C++ job."}};
  Text folder{{.name = "mapreduce.job.skip.outdir",
               .aliases = "mapred.skip.out.dir",
               .help = "Where skipped records are saved, or none. Unless set, _logs/skip in the output."}};
  Flag counts_records{{.name = "mapreduce.map.skip.proc-count.auto-incr",
                       .fallback = "true",
                       .aliases = "mapred.skip.map.auto.incr.proc.count",
                       .help = "A C++ job that skips records has the counter MapProcessedRecords."}};
  Flag counts_groups{{.name = "mapreduce.reduce.skip.proc-count.auto-incr",
                      .fallback = "true",
                      .aliases = "mapred.skip.reduce.auto.incr.proc.count",
                      .help = "A C++ job that skips groups has the counter ReduceProcessedGroups."}};
};

inline constexpr SkippingSection skipping;

}  // namespace faro::conf
