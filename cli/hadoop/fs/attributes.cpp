#include <fmt/core.h>

#include <array>

#include "cli/hadoop/fs/verbs.hpp"
#include "conf/text.hpp"

namespace faro::cli::fs_shell {
namespace {

/// A mode for -chmod, as in 644 or u+x,go-w. As in Hadoop, only the last clause for a class counts.
class ModeChange {
 public:
  explicit ModeChange(const std::string& text) {
    if (!parse_octal(conf::trimmed(text)) && !parse_clauses(text)) {
      throw WrongUsage(
          fmt::format("chmod : mode '{}' does not match the expected pattern.", os::printable(text)));
    }
  }

  [[nodiscard]] mode_t applied_to(mode_t old) const {
    const bool is_runnable = S_ISDIR(old) || (old & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
    mode_t mode = old & ALLPERMS;
    for (const Clause& clause : clauses_) {
      const mode_t bits = clause.bits | (is_runnable ? clause.bits_if_runnable : 0);
      if (clause.operation == '=') mode &= ~clause.scope;
      mode = clause.operation == '-' ? mode & ~(bits & clause.scope) : mode | (bits & clause.scope);
    }
    return mode;
  }

 private:
  struct Clause {
    mode_t scope;
    char operation = '+';
    mode_t bits = 0;
    mode_t bits_if_runnable = 0;
  };

  bool parse_octal(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const bool fits = text.size() == 3 || (text.size() == 4 && text.front() <= '1');
    if (!fits || text.find_first_not_of("01234567") != std::string_view::npos) return false;
    const auto bits = static_cast<mode_t>(std::stoi(std::string(text), nullptr, 8));
    for (Clause& clause : clauses_) clause = {.scope = clause.scope, .operation = '=', .bits = bits};
    return true;
  }

  bool parse_clauses(std::string_view text) {
    const std::vector<std::string_view> pieces = conf::split(text, ",");
    for (const std::string_view piece : pieces) {
      const std::size_t sign = piece.find_first_not_of("ugoa");
      const std::size_t start = piece.find_first_not_of("+-=", sign);
      if (start == std::string_view::npos || start == sign) return false;
      const std::string_view who = piece.substr(0, sign);
      const std::string_view rights = piece.substr(start);
      if (rights.find_first_not_of("rwxXt") != std::string_view::npos) return false;
      const auto bits_for = [&](char right, mode_t bits) {
        return rights.find(right) == std::string_view::npos ? 0 : bits;
      };
      const bool is_for_all = who.find_first_of("ugo") == std::string_view::npos;
      for (std::size_t i = 0; i < clauses_.size(); ++i) {
        if (!is_for_all && who.find("ugo"[i]) == std::string_view::npos) continue;
        clauses_[i] = {
            .scope = clauses_[i].scope,
            .operation = piece[start - 1],
            .bits = bits_for('r', 0444) | bits_for('w', 0222) | bits_for('x', 0111) | bits_for('t', S_ISVTX),
            .bits_if_runnable = bits_for('X', 0111)};
      }
    }
    return !pieces.empty();
  }

  std::array<Clause, 3> clauses_{{{S_IRWXU}, {S_IRWXG}, {S_IRWXO | S_ISVTX}}};
};

}  // namespace

void change_mode(Call& call) {
  call.arguments.parse({.fewest = 2, .switches = "R", .allows_dashes = true});
  const ModeChange change(call.arguments.take_first());
  const auto apply = [&](const Item& item) {
    if (::chmod(item.disk_path().c_str(), change.applied_to(item.status().st_mode)) != 0)
      fail(item.shown, std::generic_category().message(errno));
  };
  call.for_each(call.items(), [&](const Item& top) {
    if (!call.arguments.has("R")) return apply(top);
    call.walk(top, [&](const Item& item) {
      // What a link leads to may be outside the tree.
      if (item.path == top.path || !item.is_link()) apply(item);
    });
  });
}

void set_replication(Call& call) {
  call.arguments.parse({.fewest = 2, .switches = "R w"});
  int copies = 0;
  try {
    copies = whole_number(call.arguments.take_first());
  } catch (const WrongUsage&) {
    call.warn("Illegal replication, a positive integer expected");
    throw;
  }
  if (copies < 1) throw WrongUsage("replication must be >= 1");
  std::string waits;
  call.for_each(call.items(), [&](const Item& top) {
    call.walk(top, [&](const Item& item) {
      if (item.is_folder()) return;
      call.print(fmt::format("Replication {} set: {}\n", copies, item.shown));
      if (call.arguments.has("w")) waits += fmt::format("Waiting for {} ... done\n", item.shown);
    });
  });
  call.print(waits);
}

}  // namespace faro::cli::fs_shell
