#pragma once

#include <filesystem>
#include <string>

#include "storage/remote_file_system.hpp"
#include "task_runner/shipping/shipping_options.hpp"

// Shipped files on HDFS or an object store, in a job on one machine. The driver downloads each once, into the
// scratch folder that the job's attempts share.

namespace faro::task_runner {

[[nodiscard]] bool is_remote(const ShippedFile& file, const ShippingOptions& shipping);

/// Downloads those that are not in `shared_folder` yet. Throws BadSettings if one does not exist.
void download_shipped_files(const ShippingOptions& shipping, const storage::RemoteFileSystem& remote,
                            const std::string& shared_folder);

/// Where the download of a remote `file` is.
std::filesystem::path downloaded_source(const ShippedFile& file, const std::filesystem::path& shared_folder);

}  // namespace faro::task_runner
