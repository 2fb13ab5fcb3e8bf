#include "task_runner/task/full_disk.hpp"

#include <sys/statvfs.h>

#include <algorithm>

#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/scratch.hpp"

namespace faro::task_runner {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return !part.empty() && text.find(part) != std::string_view::npos;
}

bool is_full(const std::string& folder) {
  constexpr std::uint64_t little = std::uint64_t{1} << 20;
  struct statvfs disk{};
  return ::statvfs(folder.c_str(), &disk) == 0 &&
         (disk.f_bavail * disk.f_frsize < little || (disk.f_files > 0 && disk.f_favail == 0));
}

}  // namespace

bool tells_of_full_disk(std::string_view text) {
  return contains(text, std::generic_category().message(ENOSPC)) ||
         contains(text, std::generic_category().message(EDQUOT));
}

std::string with_full_disk_advice(const std::string& error, const AttemptFolders& folders) {
  if (contains(error, os::full_scratch_advice)) return error;
  for (const std::string_view line : conf::split(error, "\n")) {
    const auto is_named = [&](const std::string& folder) { return contains(line, os::printable(folder)); };
    if (!tells_of_full_disk(line) || is_named(folders.output)) continue;
    // By default the logs are on the scratch disk, and a log is often the first write that fails.
    const bool is_scratch =
        std::ranges::any_of(folders.scratch, is_named) || std::ranges::any_of(folders.scratch, is_full);
    std::string advice(is_scratch ? os::full_scratch_advice : "");
    if (is_named(folders.logs))
      advice +=
          "\n  The disk of the logs is full. Name another in faro.log.dir, which is $TMPDIR unless set.";
    if (!advice.empty()) return error + advice;
  }
  return error;
}

}  // namespace faro::task_runner
