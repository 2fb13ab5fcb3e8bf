#include "conf/value.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "conf/text.hpp"

namespace faro::conf {
namespace {

template <class Number, class... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base...);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

/// The power of two that a unit stands for.
std::optional<int> unit_exponent(std::string_view unit) {
  if (unit.empty() || unit == "b") return 0;
  const auto rank = std::string_view{"kmgtp"}.find(unit.front());
  unit.remove_prefix(1);
  if (rank == std::string_view::npos || !(unit.empty() || unit == "b" || unit == "ib")) return std::nullopt;
  return 10 * static_cast<int>(rank + 1);
}

std::string range_of(const Setting& setting) {
  const bool has_minimum = std::isfinite(setting.minimum);
  const bool has_maximum = std::isfinite(setting.maximum);
  if (has_minimum && has_maximum) return fmt::format(" from {} to {}", setting.minimum, setting.maximum);
  if (has_minimum) return fmt::format(" of at least {}", setting.minimum);
  if (has_maximum) return fmt::format(" of at most {}", setting.maximum);
  return {};
}

}  // namespace

std::optional<bool> parse_flag(std::string_view text) {
  const auto word = lowered(trimmed(text));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  auto digits = lowered(trimmed(text));
  if (!digits.starts_with("0x") && !digits.starts_with("-0x")) return parse_whole<std::int64_t>(digits);
  return parse_whole<std::int64_t>(digits.erase(digits.find('0'), 2), 16);
}

std::optional<double> parse_real(std::string_view text) {
  auto digits = lowered(trimmed(text));
  // Java reads 0.8f, and Hadoop's own files have such values.
  if (digits.ends_with('f') || digits.ends_with('d')) digits.pop_back();
  const auto number = parse_whole<double>(digits);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::uint64_t> parse_bytes(std::string_view text) {
  if (const auto plain = parse_integer(text); plain && *plain >= 0) return static_cast<std::uint64_t>(*plain);
  const auto size = lowered(trimmed(text));
  const auto digits = std::min(size.find_first_not_of("0123456789."), size.size());
  const auto count = parse_whole<double>(std::string_view{size}.substr(0, digits));
  const auto exponent = unit_exponent(trimmed(std::string_view{size}.substr(digits)));
  if (!count || !exponent || (*exponent == 0 && *count != std::floor(*count))) return std::nullopt;
  const double bytes = std::ldexp(*count, *exponent);
  if (bytes >= std::ldexp(1.0, 63)) return std::nullopt;
  return static_cast<std::uint64_t>(bytes);
}

std::optional<std::string> parse_choice(std::string_view text, std::string_view choices) {
  const auto wanted = lowered(trimmed(text));
  for (const auto choice : split(choices, " ")) {
    const auto spellings = split(choice, "|");
    for (const auto spelling : spellings) {
      const auto known = lowered(spelling);
      if (known == wanted || known.ends_with("." + wanted)) return std::string{spellings.front()};
    }
  }
  return std::nullopt;
}

std::string allowed_values(const Setting& setting) {
  switch (setting.type) {
    case Type::flag:
      return "true or false";
    case Type::integer:
      return "a whole number" + range_of(setting);
    case Type::real:
      return "a number" + range_of(setting);
    case Type::bytes:
      return "a size" + range_of(setting) + " in bytes, or with a unit, as in 512m";
    case Type::list:
      return "a list, cut at commas";
    case Type::folders:
      return "a list of local folders";
    case Type::choice: {
      auto names = split(setting.choices, " ");
      for (auto& name : names) name = name.substr(0, name.find('|'));
      return "one of " + joined(names, ", ");
    }
    case Type::text:
      break;
  }
  return "text";
}

}  // namespace faro::conf
