#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace faro::shuffle_protocol {

/// Empty unless all of `text` is a decimal number that fits. Only a signed type takes a minus sign.
template <class Integer>
std::optional<Integer> parse_decimal(std::string_view text) {
  Integer value{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Takes the text before the first `separator` off the front of `text`, and drops the separator.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(piece.size() == text.size() ? piece.size() : piece.size() + 1);
  return piece;
}

}  // namespace faro::shuffle_protocol
