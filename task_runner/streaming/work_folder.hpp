#pragma once

#include <string>
#include <vector>

#include "conf/settings.hpp"
#include "faro/context.hpp"
#include "task_runner/streaming/shipped_files.hpp"

namespace faro::task_runner {

/// Makes the folder that an attempt's commands run in. Each attempt has its own, with a link to every shipped
/// file. Those are copied or unpacked once for the job, so the user's originals are never touched.
///
/// Hadoop's local runner runs commands where the job was started, and scripts rely on it. So the folder also
/// has links to the files there that a command names, and to all of them if the job ships nothing.
class WorkFolder {
 public:
  struct Paths {
    std::string work;
    std::string temporary;
  };

  /// It looks at no file yet.
  explicit WorkFolder(const conf::Settings& settings);

  /// Makes the folder ready for a command, and points those of its `words` that start with ../ at the files
  /// that the user meant. Attempts, and threads of one attempt, may call it together.
  Paths prepare(const Configuration& task, std::vector<std::string>& words) const;

 private:
  /// Returns the folder of the copies.
  [[nodiscard]] std::string copy_shipped_files(const std::string& job_folder) const;

  conf::Settings settings_;
  std::vector<ShippedFile> shipped_;
};

/// The executable that `word` means: a file in `work_folder`, or else one along `search_path`. Empty if none.
std::string find_program(const std::string& word, const std::string& work_folder,
                         const std::string& search_path);

}  // namespace faro::task_runner
