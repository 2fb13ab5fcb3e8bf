#pragma once

#include <span>

namespace faro::os {

/// Gives the whole pages within `bytes`, which is part of a Buffer, back to the system. They then read as
/// zeros.
void return_pages(std::span<char> bytes);

}  // namespace faro::os
