#pragma once

#include <string>

#include "task_runner/recording/recording_options.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// The driver's part in recording one chain of jobs on a cluster. The maps copy their own outputs.
class ClusterRecorder {
 public:
  /// Has the client check the folder and the key file, before the job is submitted. `output` is the chain's.
  /// Throws BadSettings.
  void prepare(Host& client, const task_runner::JobPlan& plan, const std::string& output,
               task_runner::JobResult& result);
  /// Describes the job, which now has its id. A failure is left for end() to meet again.
  void begin(Host& client, const task_runner::JobPlan& plan, const shuffle_protocol::JobId& id);
  /// Adds which attempts counted. A failure becomes a warning, since the job's own result stands.
  void end(Host& client, task_runner::JobResult& result);

 private:
  /// The folder that this chain has taken.
  std::string folder_;
  bool records_job_ = false;
  task_runner::RecordingDescription description_;
};

}  // namespace faro::yarn
