#pragma once

#include <optional>
#include <string>

#include "task_runner/shipping/entry_visitor.hpp"

namespace faro::task_runner {

/// Reads a tar file, gzipped or not, and unpacks it if there is a `folder`. Throws CorruptData with only the
/// cause; the caller adds the path.
void untar(const std::string& path, const std::optional<std::string>& folder);

/// Reads a tar file without unpacking it. Throws as untar() does.
void visit_tar(const std::string& path, const EntryVisitor& visit);

}  // namespace faro::task_runner
