#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "faro/byte_stream.hpp"
#include "storage/options.hpp"

namespace faro::storage {

/// Hadoop keeps the checksums of a local file NAME in .NAME.crc. If `path` has such a file beside it, the
/// result's reads throw CorruptData for bytes that do not match. Otherwise the result is `file`.
std::unique_ptr<RandomAccessSource> checked_by_crc_file(std::unique_ptr<RandomAccessSource> file,
                                                        const std::string& path);

/// Where the checksums of the file at the absolute `path` belong.
std::string crc_file_of(const std::string& path);

/// Whether Hadoop takes a local file of this name for another's checksums, and so does not list it.
bool is_crc_file(std::string_view name);

/// Creates the .crc file of the file at the absolute `path`.
void write_crc_file(const std::string& path, const WriteOptions& options);

}  // namespace faro::storage
