#include "os/hex.hpp"

#include <boost/algorithm/hex.hpp>

namespace faro::os {

std::string to_hex(std::string_view bytes) {
  std::string digits(2 * bytes.size(), '\0');
  boost::algorithm::hex_lower(bytes, digits.begin());
  return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
  try {
    return boost::algorithm::unhex(std::string(digits));
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
}

}  // namespace faro::os
