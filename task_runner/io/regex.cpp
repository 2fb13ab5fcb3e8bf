#include "task_runner/io/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>
#include <string>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string describe(int error) {
  std::array<char, 256> text{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

Owned<pcre2_code> compile(std::string_view pattern) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  Owned<pcre2_code> code(pcre2_compile(code_units(pattern), pattern.size(),
                                       PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr),
                         pcre2_code_free);
  if (!code) {
    throw os::BadSettings(fmt::format("the regular expression {} is wrong at byte {}: {}",
                                      os::printable(pattern), offset, describe(error)));
  }
  // Where this fails, PCRE2 interprets the pattern.
  pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
  return code;
}

}  // namespace

struct Regex::Compiled {
  static constexpr std::size_t first_stack = std::size_t{32} << 10;
  static constexpr std::size_t largest_stack = std::size_t{64} << 20;

  std::string pattern;
  Owned<pcre2_code> code = compile(pattern);
  Owned<pcre2_match_data> match{pcre2_match_data_create_from_pattern(code.get(), nullptr),
                                pcre2_match_data_free};
  Owned<pcre2_jit_stack> stack{pcre2_jit_stack_create(first_stack, largest_stack, nullptr),
                               pcre2_jit_stack_free};
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

Regex::Regex(std::string_view pattern) : compiled_(std::make_unique<Compiled>(std::string(pattern))) {
  if (!compiled_->match || !compiled_->context) throw std::bad_alloc();
  pcre2_jit_stack_assign(compiled_->context.get(), nullptr, compiled_->stack.get());
}

Regex::~Regex() = default;

std::optional<Regex::Match> Regex::find(std::string_view text, std::size_t from, bool more_follows) {
  const int result =
      pcre2_match(compiled_->code.get(), code_units(text), text.size(), from,
                  more_follows ? PCRE2_PARTIAL_HARD : 0, compiled_->match.get(), compiled_->context.get());
  if (result == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (result < 0 && result != PCRE2_ERROR_PARTIAL) {
    throw os::CorruptData(fmt::format("the regular expression {} gave up on {}: {}",
                                      os::printable(compiled_->pattern), os::printable(text.substr(from), 60),
                                      describe(result)));
  }
  const PCRE2_SIZE* const offsets = pcre2_get_ovector_pointer(compiled_->match.get());
  return Match{.begin = offsets[0], .end = offsets[1], .is_partial = result == PCRE2_ERROR_PARTIAL};
}

std::optional<Regex::Match> Regex::group(std::size_t number) const {
  const PCRE2_SIZE* const offsets = pcre2_get_ovector_pointer(compiled_->match.get());
  if (number > group_count() || offsets[2 * number] == PCRE2_UNSET) return std::nullopt;
  return Match{.begin = offsets[2 * number], .end = offsets[2 * number + 1]};
}

std::size_t Regex::group_count() const { return pcre2_get_ovector_count(compiled_->match.get()) - 1; }

}  // namespace faro::task_runner
