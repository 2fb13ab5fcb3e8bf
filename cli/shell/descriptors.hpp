#pragma once

#include <optional>
#include <string_view>

namespace faro::cli {

/// The descriptor of this process that `path` stands for: /dev/stdin, /dev/stdout, /dev/fd/N or
/// /proc/self/fd/N.
std::optional<int> descriptor_named(std::string_view path);

/// Whether `path`, as the name of something to write, means stdout.
bool names_stdout(std::string_view path);

}  // namespace faro::cli
