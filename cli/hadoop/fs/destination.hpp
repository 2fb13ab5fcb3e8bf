#pragma once

#include <functional>
#include <memory>

#include "cli/hadoop/fs/call.hpp"

/// The last operand of the verbs that copy and move.
namespace faro::cli::fs_shell {

/// Takes the last operand, or else the home folder. It may be a glob with one match.
Item take_destination(Call& call);

/// Takes the last operand, which is local unless it has a scheme, or else the working folder.
Item take_local_destination(Call& call);

/// Where a source of this name goes: into `destination` if that is a folder.
Item target_for(const std::string& name, const Item& destination);

/// Checks that `destination` can take the sources, and attempts `action` for each with its target.
void for_each_target(Call& call, const std::vector<Item>& sources, const Item& destination,
                     const std::function<void(const Item& source, const Item& target)>& action);

/// Fails if the two are one file here, but would be two on a cluster, as hdfs://a/x and hdfs://b/x are. A
/// script that took the copy for done might go on to remove the only one.
void require_distinct(const Item& source, const Item& target);

/// Stdout for "-", or the pipe or device that `destination` is. These are written in place, and never
/// replaced. Null for any other destination.
std::unique_ptr<ByteSink> open_stream(const Item& destination);

/// What a local operand names. Unlike Hadoop, faro expands a glob that names no file.
std::vector<Item> local_sources(const Call& call, const std::string& word);

}  // namespace faro::cli::fs_shell
