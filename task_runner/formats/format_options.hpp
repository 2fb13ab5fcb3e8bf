#pragma once

#include <memory>
#include <string>
#include <vector>

#include "faro/formats.hpp"
#include "task_runner/formats/job_input.hpp"

namespace faro::conf {
class Settings;
}  // namespace faro::conf

namespace faro::task_runner {

/// The input format that the settings name. `by_map_count` is JobRules::splits_by_map_count.
std::unique_ptr<InputFormat> input_format_from(const conf::Settings& settings, bool by_map_count);

/// Whether that format is a CombineFileInputFormat, whose maps each read several files.
bool combines_files(const conf::Settings& settings);

/// The splits of each map of such a format.
std::vector<std::vector<FileSplit>> combined_maps(const conf::Settings& settings, FileSystem& files);

/// The output format that the settings name.
std::unique_ptr<OutputFormat> output_format_from(const conf::Settings& settings);

/// The input of a job or a task on one machine. `remote` is as for storage::FileSystems.
std::unique_ptr<JobInput> local_job_input(std::vector<std::string> paths, const conf::Settings& settings,
                                          std::shared_ptr<const storage::FileSystem> remote = {});

}  // namespace faro::task_runner
