#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conf/settings.hpp"
#include "faro/formats.hpp"

namespace faro::task_runner {

/// Hadoop's FieldSelectionMapReduce, which is like cut(1), as a mapper or as a reducer. Thread-safe.
class FieldSelection {
 public:
  /// Throws BadSettings for a bad list of fields, or a separator that is not a regular expression.
  FieldSelection(const conf::Settings& settings, bool is_mapper);

  /// Text, but NullWritable for a side of which a reducer selects nothing.
  [[nodiscard]] RecordTypes output_types() const;

  void run(RecordSource& input, RecordTypes input_types, RecordSink& output) const;

 private:
  /// The fields of a key or a value.
  struct Choice {
    std::vector<std::size_t> fields = {};
    /// Every field from this one on follows them.
    std::optional<std::size_t> rest = {};

    [[nodiscard]] bool empty() const { return fields.empty() && !rest; }
  };

  static std::optional<Choice> parse_choice(std::string_view list);
  void join(const Choice& choice, const std::vector<std::string_view>& fields, std::string& out) const;

  bool is_mapper_;
  bool ignores_key_;
  std::string separator_;
  Choice key_;
  Choice value_;
};

}  // namespace faro::task_runner
