#pragma once

#include <optional>
#include <string>

#include "task_runner/shipping/entry_visitor.hpp"

namespace faro::task_runner {

/// Reads a zip file, checks each entry's checksum, and unpacks it if there is a `folder`. As in Java, entries
/// are stored or deflated. Throws CorruptData with only the cause; the caller adds the path.
///
/// It does not use libarchive, which normalises names that are marked as UTF-8 to NFC, and has no option
/// against that.
void unzip(const std::string& path, const std::optional<std::string>& folder);

/// Reads a zip file without unpacking it. Throws as unzip() does.
void visit_zip(const std::string& path, const EntryVisitor& visit);

}  // namespace faro::task_runner
