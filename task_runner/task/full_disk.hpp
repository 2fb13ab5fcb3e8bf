#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faro::task_runner {

struct AttemptFolders {
  std::vector<std::string> scratch;
  std::string output;
  std::string logs;
};

/// Whether `text` has the system's message for a full disk or a used-up quota.
bool tells_of_full_disk(std::string_view text);

/// `error` is why an attempt failed. If it reports a full disk that holds scratch files or logs, the result
/// also names the setting to change. The test is on the text, since a command's stderr may be the only
/// evidence.
std::string with_full_disk_advice(const std::string& error, const AttemptFolders& folders);

}  // namespace faro::task_runner
