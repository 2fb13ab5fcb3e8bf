#include "cli/hadoop/fs/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "conf/text.hpp"

namespace faro::cli::fs_shell {

void Arguments::parse(const Syntax& syntax) {
  for (auto word = operands.begin(); word != operands.end() && word->starts_with('-') && *word != "-";) {
    const std::string name = word->substr(1);
    const auto is_among = [&](std::string_view list) {
      return std::ranges::count(conf::split(list, " "), name) > 0;
    };
    if (name == "-") {
      operands.erase(word);
      break;
    }
    if (!is_among(syntax.switches) && !is_among(syntax.with_values)) {
      if (!syntax.allows_dashes) throw WrongUsage("Illegal option " + os::printable(*word));
      ++word;
      continue;
    }
    word = operands.erase(word);
    options_[name].clear();
    if (is_among(syntax.with_values) && word != operands.end() && operands.size() > syntax.fewest &&
        !word->starts_with('-')) {
      options_[name] = *word;
      word = operands.erase(word);
    }
  }
  if (operands.size() < syntax.fewest)
    throw WrongUsage(
        fmt::format("Not enough arguments: expected {} but got {}", syntax.fewest, operands.size()));
  if (operands.size() > syntax.most)
    throw WrongUsage(fmt::format("Too many arguments: expected {} but got {}", syntax.most, operands.size()));
}

std::optional<std::string> Arguments::value(std::string_view option) const {
  const auto found = options_.find(option);
  return found == options_.end() ? std::nullopt : std::optional(found->second);
}

std::string Arguments::take_first() {
  std::string word = std::move(operands.front());
  operands.erase(operands.begin());
  return word;
}

std::string Arguments::take_last() {
  std::string word = std::move(operands.back());
  operands.pop_back();
  return word;
}

int whole_number(const std::string& text) {
  int number = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc{} || result.ptr != end)
    throw WrongUsage(fmt::format("For input string: \"{}\"", os::printable(text)));
  return number;
}

}  // namespace faro::cli::fs_shell
