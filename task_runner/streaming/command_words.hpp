#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faro::task_runner {

/// Cuts a command as Hadoop does. There is no shell: spaces end a word, quotes group text and also end a
/// word, and empty words vanish.
std::vector<std::string> command_words(std::string_view command);

/// As Java's URLEncoder. Commands are stored so in the settings, where `${...}` would otherwise be expanded.
std::string url_encoded(std::string_view text);

/// Turns each %XX into its byte, and each + into `plus`. Any other % stays.
std::string url_decoded(std::string_view text, char plus = ' ');

}  // namespace faro::task_runner
