#pragma once

#include <string>

namespace faro::task_runner {

/// Unpacks a zip, jar or tar file, compressed or not, into `folder`, whose path holds no symbolic link. As in
/// Hadoop, every file becomes executable. Throws BadSettings if the archive is damaged, or has an entry that
/// leads out of the folder.
void unpack_archive(const std::string& path, const std::string& folder);

}  // namespace faro::task_runner
