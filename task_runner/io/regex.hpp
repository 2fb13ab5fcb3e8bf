#pragma once

#include <memory>
#include <optional>
#include <string_view>

namespace faro::task_runner {

/// A regular expression over UTF-8, in PCRE2's syntax, which is nearly Java's. One thread uses it.
class Regex {
 public:
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The text ended while it still might have matched from `begin`.
    bool is_partial = false;
  };

  /// Throws BadSettings that says what is wrong with `pattern`, and where.
  explicit Regex(std::string_view pattern);
  ~Regex();

  /// The first match that begins at or after `from`. With `more_follows`, it may be partial.
  /// Throws CorruptData if the search backtracks past PCRE2's limits.
  std::optional<Match> find(std::string_view text, std::size_t from, bool more_follows = false);

  /// Of the latest match. Empty if that group took no part in it.
  [[nodiscard]] std::optional<Match> group(std::size_t number) const;
  [[nodiscard]] std::size_t group_count() const;

 private:
  struct Compiled;

  std::unique_ptr<Compiled> compiled_;
};

}  // namespace faro::task_runner
