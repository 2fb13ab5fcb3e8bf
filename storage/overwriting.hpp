#pragma once

#include <string>
#include <vector>

#include "os/folder.hpp"
#include "storage/file_systems.hpp"

/// What --overwrite may replace, and how a folder on a disk is replaced. An `output` is an absolute path.
namespace faro::storage {

/// Throws OutputExists, which says why --overwrite leaves `output` alone.
[[noreturn]] void refuse_to_overwrite(const std::string& output, std::string_view cause);
[[noreturn]] void refuse_to_overwrite_input(const std::string& output, const std::string& input);

/// Throws OutputExists unless each of `entries`, which are those of `output`, is something that a job writes:
/// _SUCCESS, a part-* or .crc file, or _logs. This is the rule on every file system.
void require_only_job_files(const std::string& output, const std::vector<os::FolderEntry>& entries);

/// Where the old `output` waits on a file system that cannot exchange two folders in one step. `output` may
/// have a scheme.
std::string previous_output_path(const std::string& output);

/// Throws OutputExists if `output` exists, and is not a folder of a job's files that this user may remove.
void require_replaceable(const std::string& output);

/// Throws OutputExists if a match of `globs`, or a file that they lead to, is `output` or lies in it. Globs
/// that cannot be listed here are left for the job to report.
void require_no_input_in(const std::string& output, const std::vector<std::string>& globs,
                         const FileSystems& file_systems, const ListingOptions& options);

/// Puts the folder `result` in the place of the folder `output`, durably, and leaves the old output at
/// `result`. After a crash at any point, one of the two is whole at `output`, or restore_previous_output()
/// brings the old one back. If it throws, the old output is in its place.
void replace_output(const std::string& result, const std::string& output, const WriteOptions& options);

/// Undoes a replace_output() that a crash has cut short. The caller must hold the output's staging folder.
void restore_previous_output(const std::string& output);

}  // namespace faro::storage
