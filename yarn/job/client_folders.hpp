#pragma once

#include <string>
#include <vector>

#include "yarn/relay/host.hpp"

/// Folders on any of Hadoop's file systems, through faro.yarn.FolderCalls. An `output` has its scheme.
namespace faro::yarn {

/// A folder of the default file system that only this user can read. The client creates it on the first call,
/// and removes it when it exits.
std::string private_folder(Host& client);

/// Copies a file of this machine to the private folder, under its own name, and returns the copy's path.
std::string upload(Host& client, const std::string& local_file);

/// Throws OutputExists if `output` exists, and is not a folder of a job's files.
void require_replaceable(Host& client, const std::string& output);

/// Throws OutputExists if one of the files `inputs` lies in `output`, under whatever name.
void require_no_input_in(Host& client, const std::string& output, const std::vector<std::string>& inputs);

/// Renames the folder `result` to `output`, and removes an old output. Hadoop cannot exchange two folders, so
/// the old one waits under a hidden name until the new one is in its place. If it throws, the old output is
/// where it was.
void replace_output(Host& client, const std::string& result, const std::string& output);

/// Undoes a replace_output() that a crash has cut short. Returns whether there was one.
bool restore_previous_output(Host& client, const std::string& output);

}  // namespace faro::yarn
