#pragma once

#include "os/descriptor.hpp"
#include "task_runner/plan/job_recipe.hpp"
#include "task_runner/task/skipping/stage_protocol.hpp"

namespace faro::task_runner {

struct StageChildParts {
  const JobRecipe& recipe;
  /// The parent's. Only its ids and folder names are used, since the threads behind the rest were not forked.
  const TaskEnvironment& environment;
  const Stage& stage;
  std::vector<std::string> scratch_folders;
  /// The run only shows whether the stage fails. It leaves no output, log or core dump.
  bool is_probe = false;
};

/// The whole life of a stage's child process: it runs the stage on what comes over `socket`, and exits.
[[noreturn]] void run_stage_child(const StageChildParts& parts, os::Descriptor socket) noexcept;

}  // namespace faro::task_runner
