#pragma once

#include <string>

#include "os/file.hpp"

namespace faro::os {

/// An empty file that lies in memory and in no folder. /proc and messages show it by `name`.
File memory_file(const std::string& name);

}  // namespace faro::os
