#pragma once

#include <string>
#include <vector>

#include "storage/committer.hpp"
#include "task_runner/local/remote_client.hpp"
#include "task_runner/local/scheduler_options.hpp"
#include "task_runner/plan/job_plan.hpp"

// All that a job's driver on one machine reads of the settings. Each function throws BadSettings.

namespace faro::task_runner {

struct LocalOptions {
  SchedulerOptions scheduling;
  /// Local folders, in each of which the job makes a scratch folder.
  std::vector<std::string> scratch_roots;
  std::string log_root;
  storage::OutputStage::Options stage;
  /// In bytes. 0 without encryption.
  std::size_t spill_key_size = 0;
  /// The reduces read the maps' files, in place of asking the embedded server.
  bool reads_map_files = false;
};

LocalOptions local_options(const JobPlan& plan);

/// mapreduce.cluster.local.dir, or else the folder for temporary files.
std::vector<std::string> scratch_roots(const conf::Settings& settings);

/// The embedded server is private to the job, so it uses plain HTTP and the default MAC even where the
/// settings are a cluster's.
conf::Settings without_cluster_settings(conf::Settings settings);

/// The job's settings, as Hadoop's client takes them on top of its site's.
RemoteClient::Properties client_properties(const conf::Settings& settings);

}  // namespace faro::task_runner
