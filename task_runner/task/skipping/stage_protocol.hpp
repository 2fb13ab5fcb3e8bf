#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "task_runner/engine/status/counters.hpp"
#include "task_runner/plan/serialization.hpp"
#include "task_runner/task/task_environment.hpp"

// What an attempt and its stage's child process say to each other. The child is a fork, so addresses of
// constants mean the same in both.

namespace faro::task_runner {

/// Runs the job's mapper or reducer once. `run` counts from 0: a map may run its mapper for each of several
/// splits.
using Stage =
    std::function<void(std::size_t run, RecordTypes, RecordSource&, RecordSink&, const TaskEnvironment&)>;

struct StageMessage {
  enum class Kind : std::uint64_t {
    /// To the child, with a RunStart. Frames follow, and then `run_end`.
    run_start,
    frames,
    run_end,
    input_end,
    /// From the child, with its status message.
    progress,
    /// From the child, with a StageEnd.
    end,
  };

  Kind kind = Kind::frames;
  /// Of what follows this header.
  std::uint64_t size = 0;
};

struct RunStart {
  std::size_t run = 0;
  RecordTypes types;
};

struct StageEnd {
  enum class Outcome {
    succeeded,
    failed,
    /// Something other than the stage has failed, so no record is to blame.
    broken,
    /// A setting is wrong.
    refused,
  };

  Outcome outcome = Outcome::succeeded;
  std::string error = {};
  Counters counters = {};
};

FARO_FIELDS(StageEnd, outcome, error, counters);

template <class Plain>
std::string_view bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace faro::task_runner
