#include "task_runner/streaming/command_words.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

namespace faro::task_runner {

std::vector<std::string> command_words(std::string_view command) {
  std::vector<std::string> words;
  std::string_view stops = " '\"";
  for (std::size_t at = 0; at < command.size();) {
    const auto end = std::min(command.find_first_of(stops, at), command.size());
    if (end > at) words.emplace_back(command.substr(at, end - at));
    const bool opens_quote = stops.size() > 1 && end < command.size() && command[end] != ' ';
    stops = opens_quote ? command.substr(end, 1) : " '\"";
    at = end + 1;
  }
  return words;
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (std::isalnum(code) != 0 || std::string_view{".-*_"}.find(byte) != std::string_view::npos) {
      encoded += byte;
    } else {
      encoded += byte == ' ' ? "+" : fmt::format("%{:02X}", code);
    }
  }
  return encoded;
}

std::string url_decoded(std::string_view text, char plus) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const char* const here = text.data() + at;
    if (*here == '%' && at + 2 < text.size() &&
        std::from_chars(here + 1, here + 3, code, 16).ptr == here + 3) {
      decoded += static_cast<char>(code);
      at += 2;
    } else {
      decoded += *here == '+' ? plus : *here;
    }
  }
  return decoded;
}

}  // namespace faro::task_runner
