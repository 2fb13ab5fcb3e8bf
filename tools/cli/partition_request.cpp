#include "tools/cli/partition_request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "os/error.hpp"
#include "shuffle_protocol/credentials.hpp"
#include "task_runner/driver/machine.hpp"
#include "tools/cli/spill_key.hpp"

namespace faro::cli {
namespace {

shuffle_protocol::JobId job_of(const Invocation& invocation) {
  const std::string text = invocation.value("--job");
  if (const auto job = shuffle_protocol::JobId::parse(text)) return *job;
  throw os::BadSettings(
      fmt::format("--job: \"{}\" is not a job id, as in job_1700000000000_0007", os::printable(text)));
}

std::string secret_of(const Invocation& invocation) {
  if (invocation.has("--secret-file") == invocation.has("--credentials-file"))
    throw os::BadSettings("give either --secret-file or --credentials-file");
  return invocation.has("--secret-file")
             ? shuffle_protocol::read_secret_file(invocation.value("--secret-file"))
             : shuffle_protocol::read_credentials_secret(invocation.value("--credentials-file"));
}

}  // namespace

std::vector<Parameter> partition_parameters() {
  return {
      {.name = "--job", .value_name = "JOB_ID", .help = "As in job_1700000000000_0007.", .required = true},
      {.name = "--partition", .value_name = "N", .help = "The reduce's number, from 0.", .required = true},
      {.name = "--maps",
       .value_name = "FILE",
       .help = "One line for each map output: host:port attempt_id. A # starts a comment.",
       .required = true},
      {.name = "--secret-file", .value_name = "FILE", .help = "The job's shuffle secret, as raw bytes."},
      {.name = "--credentials-file",
       .value_name = "FILE",
       .help = "Hadoop's token file, in place of --secret-file."},
      spill_key_parameter(),
  };
}

PartitionRequest::PartitionRequest(Invocation& invocation)
    : job_(job_of(invocation)),
      partition_(static_cast<std::uint32_t>(
          invocation.integer("--partition", 0, std::numeric_limits<std::int32_t>::max()))),
      secret_(secret_of(invocation)),
      spill_key_(read_spill_key(invocation)),
      maps_(invocation.value("--maps"), job_) {
  invocation.settings.set({.key = "faro.shuffle.transport", .value = "http", .source = "--maps"});
}

fetcher::ShuffleInput PartitionRequest::input() {
  return {.job = job_, .secret = secret_, .maps = maps_.maps(), .events = maps_, .maps_can_run_again = false};
}

std::uint64_t shuffle_memory(const conf::Settings& settings) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  // The program, its threads and the output's buffers.
  constexpr std::uint64_t overhead = 32 * mebibyte;
  const std::uint64_t machine = task_runner::this_machine().memory;
  if (const char* key = "mapreduce.reduce.memory.totalbytes"; settings.is_set(key))
    return std::min(settings.bytes(key), machine);
  if (settings.is_set("faro.memory"))
    return std::clamp(settings.bytes("faro.memory"), overhead + mebibyte, std::max(machine, 2 * overhead)) -
           overhead;
  return std::min(1024 * mebibyte, machine / 4);
}

}  // namespace faro::cli
