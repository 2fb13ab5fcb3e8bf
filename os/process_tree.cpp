#include "os/process_tree.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdlib>

#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"

namespace faro::os {
namespace {

/// 0 if the process has gone.
pid_t parent_of(const std::string& process) {
  try {
    // "id (name) state parent ...", where the name may hold anything.
    const std::string fields = read_file("/proc/" + process + "/stat", std::size_t{16} << 10);
    const std::size_t name_end = fields.rfind(") ");
    if (name_end == std::string::npos || name_end + 4 > fields.size()) return 0;
    return static_cast<pid_t>(std::strtol(fields.c_str() + name_end + 4, nullptr, 10));
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace

void adopt_orphans() { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::vector<pid_t> children() {
  std::vector<pid_t> found;
  // Most often there is none, which this tells without reading all of /proc.
  if (siginfo_t ignored{}; ::waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) != 0) return found;
  for (const FolderEntry& entry : list_if_possible("/proc")) {
    if (std::isdigit(static_cast<unsigned char>(entry.name[0])) != 0 && parent_of(entry.name) == ::getpid()) {
      found.push_back(std::stoi(entry.name));
    }
  }
  return found;
}

void kill_descendants(const std::vector<pid_t>& spared) {
  for (;;) {
    std::vector<pid_t> killed;
    for (const pid_t child : children()) {
      if (std::ranges::count(spared, child) == 0 && ::kill(child, SIGKILL) == 0) killed.push_back(child);
    }
    if (killed.empty()) return;
    for (const pid_t child : killed) uninterrupted([&] { return ::waitpid(child, nullptr, 0); });
  }
}

}  // namespace faro::os
