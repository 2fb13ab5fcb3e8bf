#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "task_runner/shipping/shipping_options.hpp"

namespace faro::task_runner {

struct FoundFiles {
  NamedFiles named;
  /// The absolute paths of what the commands name, shipped or not, except a folder whose name they only run
  /// as a program. The tasks do not need them.
  std::vector<std::string> inputs;
};

/// Looks in the current folder for the files that `commands` name. Warns of each word that is left out.
FoundFiles find_named_files(const std::vector<std::string>& commands,
                            const std::vector<ShippedFile>& shipped);

/// The name of a folder in a YARN container. Each named file is in it, with its index in `paths` as its name.
inline constexpr std::string_view named_files_link = "faro-named-files";

/// What Hadoop must ship: `items`, which are those of -files, and the folder `named_files_link`, which is
/// created in `submit_folder`.
std::vector<std::string> files_for_cluster(std::vector<std::string> items, const NamedFiles& named,
                                           const std::string& submit_folder);

}  // namespace faro::task_runner
