#include "cli/partition_request.hpp"

#include <algorithm>
#include <limits>

#include "cli/job_identity.hpp"
#include "cli/spill_key.hpp"
#include "conf/table/fetch.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/reduce.hpp"
#include "os/machine.hpp"

namespace faro::cli {

std::vector<Parameter> partition_parameters() {
  return {
      {.name = "--job", .value_name = "JOB_ID", .help = "As in job_1700000000000_0007.", .required = true},
      {.name = "--partition", .value_name = "N", .help = "The reduce's number, from 0.", .required = true},
      {.name = "--maps",
       .value_name = "FILE",
       .help = "One line for each map output: host:port attempt_id. A # starts a comment.",
       .required = true},
      secret_file_parameter(),
      credentials_file_parameter(),
      spill_key_parameter(),
  };
}

PartitionRequest::PartitionRequest(Invocation& invocation)
    : job_(job_id(invocation, "--job")),
      partition_(static_cast<std::uint32_t>(
          invocation.integer("--partition", 0, std::numeric_limits<std::int32_t>::max()))),
      secret_(read_job_secret(invocation)),
      spill_key_(read_spill_key(invocation)),
      maps_(invocation.value("--maps"), job_) {
  invocation.settings.pick(conf::fetch.check_order, "true", "--maps");
}

fetcher::ShuffleInput PartitionRequest::input() {
  return {.job = job_, .secret = secret_, .maps = maps_.maps(), .events = maps_, .maps_can_run_again = false};
}

std::uint64_t shuffle_memory(const conf::Settings& settings) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  // The program, its threads and the output's buffers.
  constexpr std::uint64_t overhead = 32 * mebibyte;
  const std::uint64_t machine = os::this_machine().memory;
  if (const auto total = settings.get_if_set(conf::reduce.total_bytes)) return std::min(*total, machine);
  if (settings.is_set(conf::jobs.memory))
    return std::clamp(settings.get(conf::jobs.memory), overhead + mebibyte, std::max(machine, 2 * overhead)) -
           overhead;
  return std::min(1024 * mebibyte, machine / 4);
}

}  // namespace faro::cli
