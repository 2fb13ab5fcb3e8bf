#pragma once

#include <span>
#include <string>

#include "conf/settings.hpp"
#include "faro/job_definition.hpp"

namespace faro::cli {

/// The paths that a job's arguments name. The job may also put arguments into `settings`. Throws
/// std::invalid_argument for wrong usage.
JobDefinition::Paths paths_from_words(const JobDefinition& job, std::span<const std::string> words,
                                      conf::Settings& settings);

}  // namespace faro::cli
