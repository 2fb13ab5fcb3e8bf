#pragma once

#include <string>
#include <string_view>

namespace faro::task_runner {

/// Whether `name` is a program's, and `command` has it only as its own program or as one in the script of `sh
/// -c`. It then does not mean a folder of that name. In doubt, the answer is no.
bool is_only_run(std::string_view command, const std::string& name);

}  // namespace faro::task_runner
