#include <algorithm>
#include <span>

#include "cli/hadoop/fs/verbs.hpp"
#include "conf/text.hpp"
#include "storage/glob.hpp"

namespace faro::cli::fs_shell {
namespace {

/// Hadoop's only operator is "and", so an expression is a list of steps that ends at the first false one.
using Step = std::function<bool(const Item&)>;

Step name_test(const std::string& glob, bool ignores_case) {
  std::vector<storage::NamePattern> patterns;
  for (const std::string& choice : storage::expand_braces(ignores_case ? conf::lowered(glob) : glob))
    patterns.emplace_back(choice);
  return [=](const Item& item) {
    const std::string name = ignores_case ? conf::lowered(item.name()) : item.name();
    return std::ranges::any_of(patterns, [&](const auto& pattern) { return pattern.matches(name); });
  };
}

Step printer(Call& call, char end) {
  return [&call, end](const Item& item) {
    call.print(item.shown + end);
    return true;
  };
}

std::vector<Step> parse_expression(Call& call, std::span<const std::string> words) {
  std::vector<Step> steps;
  bool prints = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-name" || *word == "-iname") {
      if (word + 1 == words.end()) throw WrongUsage(*word + " needs a pattern");
      steps.push_back(name_test(word[1], *word == "-iname"));
      ++word;
    } else if (*word == "-print" || *word == "-print0") {
      steps.push_back(printer(call, *word == "-print" ? '\n' : '\0'));
      prints = true;
    } else if (*word != "-a" && *word != "-and" && *word != "(" && *word != ")") {
      throw Failure("Unexpected argument: " + os::printable(*word));
    }
  }
  if (!prints) steps.push_back(printer(call, '\n'));
  return steps;
}

}  // namespace

void find(Call& call) {
  call.arguments.parse({.switches = "L H", .allows_dashes = true});
  std::vector<std::string>& words = call.arguments.operands;
  const auto expression =
      std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  const std::vector<Step> steps = parse_expression(call, {expression, words.end()});
  words.erase(expression, words.end());
  if (words.empty()) words = {"."};
  const auto apply = [&](const Item& item) {
    for (const Step& step : steps) {
      if (!step(item)) return;
    }
  };
  call.for_each(call.items(), [&](const Item& item) { call.walk(item, apply); });
}

}  // namespace faro::cli::fs_shell
