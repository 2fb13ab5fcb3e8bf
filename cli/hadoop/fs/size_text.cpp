#include "cli/hadoop/fs/size_text.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <string_view>

namespace faro::cli::fs_shell {

std::string size_text(std::uint64_t size, bool is_short) {
  if (!is_short || size < 1024) return std::to_string(size);
  constexpr std::string_view prefixes = " KMGTPE";
  const int power = (static_cast<int>(std::bit_width(size)) - 1) / 10;
  const std::uint64_t unit = std::uint64_t{1} << (10 * power);
  if (size % unit == 0) return fmt::format("{} {}", size / unit, prefixes[power]);
  // Java rounds a half up, where printf rounds it to an even digit.
  const long tenths = std::lround(static_cast<double>(size) / static_cast<double>(unit) * 10);
  if (tenths == 10240) return fmt::format("1.0 {}", prefixes[power + 1]);
  return fmt::format("{}.{} {}", tenths / 10, tenths % 10, prefixes[power]);
}

}  // namespace faro::cli::fs_shell
