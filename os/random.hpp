#pragma once

#include <cstddef>
#include <string>

namespace faro::os {

/// Up to 256 bytes from the kernel's generator, fit for secrets.
std::string random_bytes(std::size_t count);

/// 16 hex digits that nobody can guess, for file names.
std::string random_name();

}  // namespace faro::os
