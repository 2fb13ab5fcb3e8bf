#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "faro/formats.hpp"
#include "os/scratch.hpp"
#include "shuffle_protocol/ids.hpp"
#include "task_runner/engine/status/task_status.hpp"

namespace faro::task_runner {

/// The resources that the runner of an attempt provides to it.
struct TaskEnvironment {
  shuffle_protocol::TaskAttemptId attempt;
  /// For the sort buffer or the shuffle, aligned to 64 bytes. Its content is arbitrary.
  std::span<char> memory;
  os::ScratchSpace& scratch;
  TaskStatus& status;
  FileSystem& input;
  /// Creates a file of the attempt's output, given its path below the output. The runner commits or drops
  /// them all.
  std::function<std::unique_ptr<ByteSink>(const std::string& name)> create_output;
  /// mapreduce.task.output.dir: files that the job's own code puts there are committed too.
  std::string output_folder = {};
  /// faro.task.log.dir: where the attempt may keep logs. The folder is created with the first log.
  std::string log_folder = {};
  /// Removes every file of the attempt's output. Empty if they are all in `output_folder`, on this machine.
  std::function<void()> clear_remote_output = {};
};

}  // namespace faro::task_runner
