#include "cli/shell/descriptors.hpp"

#include <unistd.h>

#include <climits>

#include "conf/value.hpp"

namespace faro::cli {

std::optional<int> descriptor_named(std::string_view path) {
  if (path == "/dev/stdin") return STDIN_FILENO;
  if (path == "/dev/stdout") return STDOUT_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    const auto number = conf::parse_integer(path.substr(folder.size()));
    if (number && *number >= 0 && *number <= INT_MAX) return static_cast<int>(*number);
  }
  return std::nullopt;
}

bool names_stdout(std::string_view path) { return path == "-" || descriptor_named(path) == STDOUT_FILENO; }

}  // namespace faro::cli
