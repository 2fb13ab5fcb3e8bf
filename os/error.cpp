#include "os/error.hpp"

#include <fmt/core.h>
#include <boost/locale/utf.hpp>

namespace faro::os {

CorruptData::CorruptData(std::string_view source, std::uint64_t offset, std::string_view cause)
    : Error(fmt::format("{}, byte {}: {}", printable(source), offset, cause)) {}

IoError::IoError(std::string_view action, std::string_view path, int error_number)
    : IoError(action, path, std::error_code(error_number, std::generic_category())) {}

IoError::IoError(std::string_view action, std::string_view path, std::error_code code)
    : Error(fmt::format("cannot {} {}: {}", action, printable(path), code.message())), code_(code) {}

std::string printable(std::string_view bytes, std::size_t limit) {
  namespace utf = boost::locale::utf;
  const std::string_view shown = bytes.substr(0, limit);
  std::string text;
  for (const auto* at = shown.begin(); at != shown.end();) {
    const auto* next = at;
    const utf::code_point point = utf::utf_traits<char>::decode(next, shown.end());
    const bool is_control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    if (is_control || point == utf::illegal || point == utf::incomplete) {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
    } else {
      text.append(at, next);
      at = next;
    }
  }
  return bytes.size() > limit ? text + "..." : text;
}

}  // namespace faro::os
