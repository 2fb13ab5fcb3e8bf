#include "shuffle_protocol/ids.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "shuffle_protocol/fields.hpp"

namespace faro::shuffle_protocol {
namespace {

std::optional<JobId> take_job(std::string_view& text) {
  const auto cluster = parse_decimal<std::uint64_t>(take_until(text, '_'));
  const auto number = parse_decimal<std::uint32_t>(take_until(text, '_'));
  if (!cluster || !number) return std::nullopt;
  return JobId{*cluster, *number};
}

std::string task_suffix(const TaskAttemptId& id) {
  return fmt::format("{}_{:04}_{}_{:06}", id.job.cluster, id.job.number, id.type == TaskType::map ? 'm' : 'r',
                     id.task);
}

}  // namespace

std::optional<JobId> JobId::parse(std::string_view text) {
  if (std::ranges::count(text, '_') != 2 || take_until(text, '_') != "job") return std::nullopt;
  return take_job(text);
}

std::string JobId::to_string() const { return fmt::format("job_{}_{:04}", cluster, number); }

std::string JobId::application() const { return fmt::format("application_{}_{:04}", cluster, number); }

std::optional<TaskAttemptId> TaskAttemptId::parse(std::string_view text) {
  if (take_until(text, '_') != "attempt") return std::nullopt;
  const auto job = take_job(text);
  const std::string_view type = take_until(text, '_');
  const auto task = parse_decimal<std::uint32_t>(take_until(text, '_'));
  const auto attempt = parse_decimal<std::uint32_t>(text);
  if (!job || (type != "m" && type != "r") || !task || !attempt) return std::nullopt;
  return TaskAttemptId{*job, type == "m" ? TaskType::map : TaskType::reduce, *task, *attempt};
}

std::string TaskAttemptId::to_string() const {
  return fmt::format("attempt_{}_{}", task_suffix(*this), attempt);
}

std::string TaskAttemptId::task_id() const { return "task_" + task_suffix(*this); }

bool is_plain_name(std::string_view name) {
  const auto is_special = [](unsigned char byte) { return byte == '/' || byte < ' ' || byte == 0x7f; };
  return !name.empty() && name.size() <= 255 && name != "." && name != ".." &&
         std::ranges::none_of(name, is_special);
}

std::string application_folder(std::string_view user, const JobId& job) {
  return fmt::format("usercache/{}/appcache/{}", user, job.application());
}

std::string map_output_folder(std::string_view user, const TaskAttemptId& map) {
  return application_folder(user, map.job) + "/output/" + map.to_string();
}

}  // namespace faro::shuffle_protocol
