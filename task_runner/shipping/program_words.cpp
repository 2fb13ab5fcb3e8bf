#include "task_runner/shipping/program_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "task_runner/shipping/command_words.hpp"
#include "task_runner/shipping/work_folder.hpp"

namespace faro::task_runner {
namespace {

bool is_program_name(const std::string& word) {
  const char* const search_path = std::getenv("PATH");
  if (word.find('/') != std::string::npos) return false;
  return word == "aggregate" || (search_path != nullptr && !find_program(word, "/", search_path).empty());
}

/// Whether a script follows these two words, as it follows `sh -c` and `/bin/bash -ec`.
bool takes_script(std::string_view program, std::string_view option) {
  constexpr std::array<std::string_view, 5> shells{"sh", "bash", "dash", "ksh", "zsh"};
  return std::ranges::count(shells, program.substr(program.rfind('/') + 1)) > 0 && option.starts_with('-') &&
         !option.starts_with("--") && option.ends_with('c');
}

/// Whether the `size` bytes at `at` are only a part of a longer name. What follows an option's letter, as in
/// -dsort, is not.
bool is_within_name(std::string_view word, std::size_t at, std::size_t size) {
  const auto is_in_name = [&](std::size_t index) {
    return index < word.size() && (std::isalnum(static_cast<unsigned char>(word[index])) != 0 ||
                                   std::string_view("._-").find(word[index]) != std::string_view::npos);
  };
  const bool follows_option = at >= 2 && word[at - 2] == '-';
  return (at > 0 && is_in_name(at - 1) && !follows_option) || is_in_name(at + size);
}

/// Whether a quote that `script` opens is still open at its end.
bool ends_in_quotes(std::string_view script) {
  char quote = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char byte = script[at];
    if (byte == quote) {
      quote = 0;
    } else if (byte == '\\' && quote != '\'') {
      ++at;
    } else if (quote == 0 && (byte == '\'' || byte == '"')) {
      quote = byte;
    }
  }
  return quote != 0;
}

/// Whether a shell would take what follows `script` for a program's name.
bool expects_program(std::string_view script) {
  // After a here-document, an array, a comment or a quoted substitution, only a shell can tell.
  for (const std::string_view mark : {"<<", "=(", "#", "`"}) {
    if (script.find(mark) != std::string_view::npos) return false;
  }
  if (script.find("$(", script.find('"')) != std::string_view::npos || ends_in_quotes(script)) return false;
  for (;;) {
    script = script.substr(0, script.find_last_not_of(" \t(") + 1);
    if (script.empty()) return true;
    if (std::string_view("|;&$\n").find(script.back()) != std::string_view::npos)
      return !script.substr(0, script.size() - 1).ends_with('\\');
    // A variable such as LC_ALL may be set before the program.
    const std::string_view last = script.substr(script.find_last_of(" \t\n(|;&") + 1);
    const std::size_t name_end = last.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    if (name_end == std::string_view::npos || last.find('=') != name_end || last.ends_with('=')) return false;
    script.remove_suffix(last.size());
  }
}

}  // namespace

bool is_only_run(std::string_view command, const std::string& name) {
  const auto words = command_words(command);
  bool is_run = false;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const bool is_script = index >= 2 && takes_script(words[index - 2], words[index - 1]);
    for (auto at = word.find(name); at != std::string_view::npos; at = word.find(name, at + 1)) {
      if (is_within_name(word, at, name.size())) continue;
      is_run = is_script ? expects_program(word.substr(0, at)) : index == 0 && at == 0;
      if (!is_run) return false;
    }
  }
  return is_run && is_program_name(name);
}

}  // namespace faro::task_runner
