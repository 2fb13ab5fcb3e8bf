#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/error.hpp"

namespace faro::cli::fs_shell {

/// The verb was given wrong words. The message is what follows "-VERB: ", and the exit code is 255.
class WrongUsage : public os::Error {
 public:
  using Error::Error;
};

/// What a verb takes. Options are named without their dash, with spaces between them.
struct Syntax {
  std::size_t fewest = 1;
  std::size_t most = std::numeric_limits<std::size_t>::max();
  std::string_view switches = {};
  std::string_view with_values = {};
  /// Whether another word with a dash is an operand, as the mode is in `-chmod -w`.
  bool allows_dashes = false;
};

/// The words after a verb. They follow the rules of Hadoop's CommandFormat, which no library has: options end
/// at the first operand, cannot be joined, and a value may be left out.
class Arguments {
 public:
  explicit Arguments(std::vector<std::string> words) : operands(std::move(words)) {}

  /// Takes the options out of `operands`, and checks how many remain. Throws WrongUsage.
  void parse(const Syntax& syntax);

  [[nodiscard]] bool has(std::string_view option) const { return options_.contains(option); }
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;

  std::string take_first();
  std::string take_last();

  std::vector<std::string> operands;

 private:
  std::map<std::string, std::string, std::less<>> options_;
};

/// Throws WrongUsage, in Java's words, unless `text` is a whole number.
int whole_number(const std::string& text);

}  // namespace faro::cli::fs_shell
