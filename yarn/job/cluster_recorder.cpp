#include "yarn/job/cluster_recorder.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "os/log.hpp"

namespace faro::yarn {

void ClusterRecorder::prepare(Host& client, const task_runner::JobPlan& plan, const std::string& output,
                              task_runner::JobResult& result) {
  const auto options = task_runner::recording_options(plan, result);
  records_job_ = options && !plan.tasks.sample;
  if (!options) return;
  client.call("record-check", output, options->folder == folder_ ? 1 : 0);
  folder_ = options->folder;
}

void ClusterRecorder::begin(Host& client, const task_runner::JobPlan& plan,
                            const shuffle_protocol::JobId& id) {
  if (!records_job_) return;
  description_ = task_runner::describe_job(plan, id);
  try {
    client.call("record-describe", description_.job, encode_description(description_));
  } catch (const os::Error& error) {
    os::log(os::LogLevel::warning, fmt::format("cannot describe the recording yet: {}", error.what()));
  }
}

void ClusterRecorder::end(Host& client, task_runner::JobResult& result) {
  if (!records_job_) return;
  describe_end(result, result.outcome == task_runner::JobResult::Outcome::succeeded, description_);
  try {
    client.call("record-describe", description_.job, encode_description(description_));
  } catch (const os::Error& error) {
    result.warnings.push_back(fmt::format("the recording does not say how the job ended: {}", error.what()));
  }
}

}  // namespace faro::yarn
