#pragma once

#include <memory>
#include <string>

#include "faro/byte_stream.hpp"
#include "storage/options.hpp"

/// Creates files and folders on a disk, with the modes and the syncs that WriteOptions ask for. A new name is
/// durable only once its folder has been synced too.
namespace faro::storage {

/// Throws if the file exists. With `options.syncs`, write-back starts as the file grows, and close() waits
/// for the rest.
std::unique_ptr<ByteSink> create_file(const std::string& path, const WriteOptions& options);

/// As create_file(), but the caller must sync the file, and what has reached the disk may leave the page
/// cache.
std::unique_ptr<ByteSink> create_part(const std::string& path, const WriteOptions& options);

/// Throws if the folder exists. Nothing is synced.
void create_folder(const std::string& path, const WriteOptions& options);

/// Creates the absolute `path` and its missing parents, and syncs the parent of each folder that it creates.
void create_folders(const std::string& path, const WriteOptions& options);

/// As chmod(), with the permission bits of `mode`. Throws IoError.
void set_mode(const std::string& path, mode_t mode);

/// Gives an existing folder the mode that a new one would get.
void set_folder_mode(const std::string& path, const WriteOptions& options);

/// As rename(), but it fails with EEXIST rather than replace a file or an empty folder.
int rename_to_new(const std::string& from, const std::string& to);

/// Makes the names in a folder durable, where the file system can.
void sync_folder(const std::string& path, const WriteOptions& options);

/// As sync_folder(), for `path` and every folder below it.
void sync_folders(const std::string& path, const WriteOptions& options);

}  // namespace faro::storage
