#include "cli/job_arguments.hpp"

#include <stdexcept>

#include "task_runner/plan/settings_view.hpp"

namespace faro::cli {

JobDefinition::Paths paths_from_words(const JobDefinition& job, std::span<const std::string> words,
                                      conf::Settings& settings) {
  task_runner::SettingsEditor editor(settings);
  if (job.parse_arguments) return job.parse_arguments(words, editor);
  if (words.size() < 2) throw std::invalid_argument("it needs an input and an output");
  return {.inputs = {words.begin(), words.end() - 1}, .output = words.back()};
}

}  // namespace faro::cli
