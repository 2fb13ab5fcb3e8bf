#pragma once

#include <cstddef>
#include <string_view>

namespace faro::os {

/// Data of more than this size is worth the work of not holding it twice.
inline constexpr std::size_t large_data_size = std::size_t{1} << 20;

/// Copies `bytes`, which lie on the heap, to `out`, and returns the end of the copy. The pages of a large
/// source go back to the system as the copy proceeds, so the two together take little more memory than one.
/// The source stays allocated, but its content is lost.
char* releasing_copy(char* out, std::string_view bytes);

}  // namespace faro::os
