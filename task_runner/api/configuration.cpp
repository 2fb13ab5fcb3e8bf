#include <fmt/core.h>
#include <strings.h>

#include <charconv>

#include "faro/context.hpp"
#include "os/error.hpp"

namespace faro {
namespace {

/// The value without the blanks around it. Empty if there is none.
std::string trimmed(const Configuration& settings, std::string_view key) {
  std::string value = settings.text(key);
  value.erase(value.find_last_not_of(" \t\r\n") + 1);
  return value.erase(0, value.find_first_not_of(" \t\r\n"));
}

[[noreturn]] void refuse(std::string_view key, std::string_view value, std::string_view allowed) {
  throw os::BadSettings(
      fmt::format("{} is \"{}\", but must be {}", os::printable(key), os::printable(value), allowed));
}

template <class Number>
Number number(const Configuration& settings, std::string_view key, Number fallback,
              std::string_view allowed) {
  const std::string value = trimmed(settings, key);
  if (value.empty()) return fallback;
  const char* const end = value.data() + value.size();
  const auto result = std::from_chars(value.data() + (value.starts_with('+') ? 1 : 0), end, fallback);
  if (result.ec != std::errc{} || result.ptr != end) refuse(key, value, allowed);
  return fallback;
}

}  // namespace

std::string Configuration::text(std::string_view key, std::string_view fallback) const {
  return find(key).value_or(std::string(fallback));
}

std::int64_t Configuration::integer(std::string_view key, std::int64_t fallback) const {
  return number(*this, key, fallback, "a whole number");
}

double Configuration::real(std::string_view key, double fallback) const {
  return number(*this, key, fallback, "a number");
}

bool Configuration::flag(std::string_view key, bool fallback) const {
  const std::string value = trimmed(*this, key);
  if (value.empty()) return fallback;
  if (::strcasecmp(value.c_str(), "true") == 0) return true;
  if (::strcasecmp(value.c_str(), "false") != 0) refuse(key, value, "true or false");
  return false;
}

}  // namespace faro
