#pragma once

#include <string>
#include <variant>
#include <vector>

#include "fetcher/map_events.hpp"
#include "task_runner/chain/outcome.hpp"
#include "task_runner/engine/status/task_status.hpp"
#include "task_runner/local/job_folders.hpp"
#include "task_runner/plan/task_plan.hpp"

// The messages between a driver and its workers.

namespace faro::task_runner {

/// To a worker, before its first attempt of a job.
struct JobSetup {
  /// The TaskPlan, from encode_plan().
  std::string plan;
  std::string shuffle_secret;
  std::string spill_key;
  /// The size of the worker's buffer, which serves for sorting and for the shuffle.
  std::size_t memory = 0;
  JobFolders folders;
  /// Only a later job or an upload reads the output, and a crash discards it anyway, so it is not synced.
  bool is_temporary = false;
  /// See RemoteClient::address().
  std::string remote_address = {};
  /// The job's folder in its recording, or empty.
  std::string recording = {};
};

/// To an idle worker.
struct Assignment {
  shuffle_protocol::TaskAttemptId attempt;
  MapInput input = {};
  /// The worker keeps the job's map events for its next reduce, and is sent none of them twice.
  bool keeps_events = false;
};

/// To a worker that runs a reduce.
struct MapEventBatch {
  std::vector<fetcher::MapEvent> events;
};

/// From a worker, whenever its attempt has made progress.
struct Heartbeat {
  TaskStatus::Snapshot status;
};

/// From a worker that runs a reduce.
struct FetchFailure {
  shuffle_protocol::TaskAttemptId map;
  std::string cause;
};

using Message = std::variant<JobSetup, Assignment, MapEventBatch, Heartbeat, FetchFailure, AttemptEnd>;

std::string encode_message(const Message& message);
/// Throws CorruptData.
Message decode_message(std::string_view bytes);

}  // namespace faro::task_runner
