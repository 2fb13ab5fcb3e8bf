#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace faro::os {

/// Two lower-case digits a byte.
std::string to_hex(std::string_view bytes);

/// Empty unless `digits` is whole pairs of hex digits.
std::optional<std::string> from_hex(std::string_view digits);

}  // namespace faro::os
