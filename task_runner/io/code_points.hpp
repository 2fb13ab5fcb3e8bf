#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

namespace faro::task_runner {

/// The characters of UTF-8 text. A byte that starts no sequence becomes U+DC00 plus itself, which no valid
/// text holds, so that names in other encodings stay distinct.
inline std::u32string code_points(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    const std::string_view tail = text.substr(1, size - 1);
    if (size >= 2 && size <= 4 && tail.size() == size - 1 &&
        std::ranges::all_of(tail, [](char byte) { return (byte & 0xc0) == 0x80; })) {
      char32_t point = lead & 0x7fU >> size;
      for (const char byte : tail) point = point << 6 | (byte & 0x3f);
      points += point;
      text.remove_prefix(size);
    } else {
      points += size == 0 ? char32_t{lead} : char32_t{0xdc00} + lead;
      text.remove_prefix(1);
    }
  }
  return points;
}

}  // namespace faro::task_runner
