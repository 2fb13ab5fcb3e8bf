#include "record/java/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "conf/regex/java_pattern.hpp"
#include "os/error.hpp"
#include "record/java/utf8.hpp"

namespace faro::record {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string describe(int error) {
  std::array<char, 256> text{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

/// Whether a character of four bytes starts with `byte`. Java stores it as a surrogate pair.
bool starts_pair(char byte) { return static_cast<unsigned char>(byte) >= 0xf0; }

}  // namespace

class Regex::Searcher {
 public:
  Searcher(std::string_view pattern, const Options& options)
      : pattern_(pattern),
        group_(options.group),
        java_(conf::translate_java_pattern(pattern, {.group = group_})) {
    if (group_ > java_.group_count) {
      throw os::BadSettings(
          fmt::format("the regular expression {} has no group {}", os::printable(pattern_), group_));
    }
    const std::string skip = options.skipped.empty() ? "" : fmt::format("{}(*SKIP)(*FAIL)|", options.skipped);
    code_ = compile(skip + java_.pcre2);
    if (java_.has_word_boundary)
      ascii_code_ = compile(skip + conf::translate_java_pattern(pattern, {.text_is_ascii = true}).pcre2);
    std::uint32_t may_match_empty = 0;
    pcre2_pattern_info(code_.get(), PCRE2_INFO_MATCHEMPTY, &may_match_empty);
    if (may_match_empty != 0 || java_.looks_back)
      anchored_code_ =
          compile(conf::translate_java_pattern(pattern, {.is_inside_pair = true}).pcre2, PCRE2_ANCHORED);
    match_.reset(pcre2_match_data_create_from_pattern(code_.get(), nullptr));
    if (!match_ || !context_) throw std::bad_alloc();
    pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
  }

  std::optional<Match> find(std::string_view text, std::size_t from, bool more_follows) {
    const auto match = search(*code_, text, from, more_follows ? PCRE2_PARTIAL_HARD : 0);
    check_lookbehinds(text.substr(0, match ? match->end : text.size()));
    return match;
  }

  std::span<const Match> find_all(std::string_view text) {
    found_.clear();
    halves_.clear();
    const bool only_ascii = is_ascii(text);
    if (!only_ascii) check_lookbehinds(text);
    const pcre2_code& code = only_ascii && ascii_code_ ? *ascii_code_ : *code_;
    const bool looks_inside_pairs = !only_ascii && anchored_code_;
    for (std::size_t from = 0; from <= text.size();) {
      const auto match = search(code, text, from, 0);
      const auto part = match ? group() : std::nullopt;
      if (looks_inside_pairs && !java_.steps_over_pairs) {
        for (; from < (match ? match->begin : text.size()); ++from) {
          if (search_inside_pair(text, from)) refuse_half(text, from);
        }
      }
      if (!match) break;
      if (part) found_.push_back(*part);
      from = match->end;
      if (match->end > match->begin) continue;
      // After an empty match Java advances by one UTF-16 unit, which may be half of a character.
      if (looks_inside_pairs && from < text.size()) add_match_inside_pair(text, from);
      for (++from; from < text.size() && continues_character(text[from]);) ++from;
    }
    return found_;
  }

 private:
  static constexpr std::size_t first_stack = std::size_t{32} << 10;
  static constexpr std::size_t largest_stack = std::size_t{64} << 20;

  [[nodiscard]] Owned<pcre2_code> compile(std::string_view translated, std::uint32_t options = 0) const {
    // PCRE2 10.42 wrongly skips start positions if an atomic group holds a repeat, as in a(?>a+?)b.
    if (translated.find("(?>") != std::string_view::npos) options |= PCRE2_NO_START_OPTIMIZE;
    const Owned<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                               pcre2_compile_context_free);
    if (!context) throw std::bad_alloc();
#if PCRE2_MINOR >= 43
    // The translation relies on a lookbehind having a fixed length, which earlier versions always require.
    pcre2_set_max_varlookbehind(context.get(), 0);
#endif
    int error = 0;
    PCRE2_SIZE offset = 0;
    Owned<pcre2_code> code(pcre2_compile(code_units(translated), translated.size(), PCRE2_UTF | options,
                                         &error, &offset, context.get()),
                           pcre2_code_free);
    if (!code) {
      throw os::BadSettings(
          fmt::format("the regular expression {} is refused: faro matches with PCRE2, which says: {}",
                      os::printable(pattern_), describe(error)));
    }
    // If JIT compilation fails, PCRE2 interprets the pattern.
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
    return code;
  }

  std::optional<Match> search(const pcre2_code& code, std::string_view text, std::size_t from,
                              std::uint32_t options) {
    // Without PCRE2_NO_UTF_CHECK, each search would first read the whole text.
    const int result = pcre2_match(&code, code_units(text), text.size(), from, options | PCRE2_NO_UTF_CHECK,
                                   match_.get(), context_.get());
    if (result == PCRE2_ERROR_NOMATCH) return std::nullopt;
    if (result < 0 && result != PCRE2_ERROR_PARTIAL) give_up(text.substr(from), describe(result));
    const PCRE2_SIZE* const offsets = pcre2_get_ovector_pointer(match_.get());
    return Match{.begin = offsets[0], .end = offsets[1], .is_partial = result == PCRE2_ERROR_PARTIAL};
  }

  /// The position of the reported group in the latest match.
  [[nodiscard]] std::optional<Match> group() const {
    const PCRE2_SIZE* const offsets = pcre2_get_ovector_pointer(match_.get()) + 2 * group_;
    if (offsets[0] == PCRE2_UNSET) return std::nullopt;
    return Match{.begin = offsets[0], .end = offsets[1]};
  }

  /// Tries the middle of the surrogate pair at `at`, if there is one.
  std::optional<Match> search_inside_pair(std::string_view text, std::size_t at) {
    if (!starts_pair(text[at])) return std::nullopt;
    if (halves_.empty()) halves_ = text;
    halves_.replace(at, 4, conf::pair_stand_ins);
    const auto match = search(*anchored_code_, halves_, at + 2, 0);
    halves_.replace(at, 4, text, at, 4);
    return match;
  }

  void add_match_inside_pair(std::string_view text, std::size_t at) {
    const auto match = search_inside_pair(text, at);
    if (!match) return;
    const auto part = group();
    if (match->end > match->begin || (part && part->end > part->begin)) refuse_half(text, at);
    if (part) found_.push_back(*part);
  }

  [[noreturn]] void refuse_half(std::string_view text, std::size_t at) const {
    give_up(text.substr(at), "in Java, a match could begin in the middle of this character");
  }

  void check_lookbehinds(std::string_view text) const {
    if (java_.counts_halves_of_pairs && std::ranges::any_of(text, starts_pair)) {
      give_up(text,
              "Java's lookbehind counts a character above U+FFFF as two. In a lookbehind that is longer than "
              "one character, use no dot, property or negated class");
    }
  }

  [[noreturn]] void give_up(std::string_view text, std::string_view cause) const {
    throw os::CorruptData(fmt::format("the regular expression {} gave up on {}: {}", os::printable(pattern_),
                                      os::printable(text, 60), cause));
  }

  std::string pattern_;
  std::size_t group_;
  conf::TranslatedPattern java_;
  Owned<pcre2_code> code_{nullptr, pcre2_code_free};
  /// Null if `code_` is as fast for ASCII text.
  Owned<pcre2_code> ascii_code_{nullptr, pcre2_code_free};
  /// Null if no match can begin inside a surrogate pair.
  Owned<pcre2_code> anchored_code_{nullptr, pcre2_code_free};
  Owned<pcre2_match_data> match_{nullptr, pcre2_match_data_free};
  Owned<pcre2_jit_stack> stack_{pcre2_jit_stack_create(first_stack, largest_stack, nullptr),
                                pcre2_jit_stack_free};
  Owned<pcre2_match_context> context_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  std::vector<Match> found_;
  /// A copy of the text in which a surrogate pair can be replaced by its stand-ins. Made on first use.
  std::string halves_;
};

Regex::Regex(std::string_view pattern, const Options& options)
    : searcher_(std::make_unique<Searcher>(pattern, options)) {}

Regex::Regex(std::string_view pattern) : Regex(pattern, Options{}) {}

Regex::~Regex() = default;

std::optional<Regex::Match> Regex::find(std::string_view text, std::size_t from, bool more_follows) {
  return searcher_->find(text, from, more_follows);
}

std::span<const Regex::Match> Regex::find_all(std::string_view text) { return searcher_->find_all(text); }

}  // namespace faro::record
