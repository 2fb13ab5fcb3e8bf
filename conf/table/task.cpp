#include <array>

#include "conf/setting.hpp"

namespace faro::conf {

Section task_section() {
  static constexpr auto settings = std::to_array<Setting>({
      {.name = "mapreduce.job.id", .aliases = "mapred.job.id", .help = "The job's id."},
      {.name = "mapreduce.task.id", .aliases = "mapred.tip.id", .help = "The task's id."},
      {.name = "mapreduce.task.attempt.id", .aliases = "mapred.task.id", .help = "The attempt's id."},
      {.name = "mapreduce.task.partition", .aliases = "mapred.task.partition", .help = "The task's number."},
      {.name = "mapreduce.task.ismap",
       .aliases = "mapred.task.is.map",
       .help = "true in a map, false in a reduce."},
      {.name = "mapreduce.task.output.dir",
       .aliases = "mapred.work.output.dir",
       .help = "A folder whose files are committed with the attempt's output."},
      {.name = "mapreduce.map.input.file",
       .aliases = "map.input.file",
       .help = "The file that a map reads, as a URI."},
      {.name = "mapreduce.map.input.start", .aliases = "map.input.start", .help = "The offset of its split."},
      {.name = "mapreduce.map.input.length",
       .aliases = "map.input.length",
       .help = "The length of its split."},
      {.name = "mapreduce.job.local.dir",
       .aliases = "job.local.dir",
       .help = "A scratch folder that the attempts of a job share."},
      {.name = "faro.task.log.dir", .help = "Where the attempt may keep logs."},
      {.name = "faro.task.scratch.dir", .help = "A private folder that is removed when the attempt ends."},
  });
  return {"What faro tells each task", settings};
}

}  // namespace faro::conf
