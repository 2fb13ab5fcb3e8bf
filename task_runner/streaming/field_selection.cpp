#include "task_runner/streaming/field_selection.hpp"

#include <fmt/core.h>

#include "conf/table/streaming.hpp"
#include "conf/text.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/error.hpp"
#include "record/java/number_parsing.hpp"
#include "record/java/regex.hpp"
#include "record/java/text.hpp"
#include "record/java/utf8.hpp"
#include "record/map_writable.hpp"
#include "task_runner/streaming/batch_writer.hpp"

namespace faro::task_runner {
namespace {

std::optional<std::size_t> parse_field(std::string_view text) {
  const auto number = record::parse_java_long(text);
  if (!number || *number < 0 || *number > FieldChoice::last_field) return std::nullopt;
  return static_cast<std::size_t>(*number);
}

/// As Java's String.split(): an empty match at the start cuts nothing, and empty fields at the end are
/// dropped.
void split_fields(std::string_view line, record::Regex& separator, std::vector<std::string_view>& fields) {
  fields.clear();
  std::size_t start = 0;
  for (const record::Regex::Match& match : separator.find_all(line)) {
    if (match.begin < line.size() && record::continues_character(line[match.begin])) {
      throw os::CorruptData(fmt::format("{} matches no text, so Java would cut a character of {} in half",
                                        conf::streaming.selection_separator.name, os::printable(line, 60)));
    }
    if (match.end > 0) fields.push_back(line.substr(start, match.begin - start));
    start = match.end;
  }
  fields.push_back(line.substr(start));
  while (start > 0 && !fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace

std::optional<FieldChoice> FieldChoice::parse(std::string_view list) {
  FieldChoice choice;
  for (const auto item : conf::split(list, ",")) {
    const auto dash = item.find('-');
    const auto first = dash == 0 ? 0 : parse_field(item.substr(0, dash));
    if (!first) return std::nullopt;
    if (dash == item.size() - 1) {
      choice.rest = first;
      continue;
    }
    const auto last = dash == std::string_view::npos ? first : parse_field(item.substr(dash + 1));
    if (!last) return std::nullopt;
    for (auto field = *first; field <= *last; ++field) choice.fields.push_back(field);
  }
  return choice;
}

RecordTypes FieldSelection::output_types() const {
  const auto type_of = [&](const FieldChoice& choice) {
    return options_.is_mapper || !choice.empty() ? &record::text_type : &record::null_type;
  };
  return {type_of(options_.key), type_of(options_.value)};
}

void FieldSelection::join(const FieldChoice& choice, const std::vector<std::string_view>& fields,
                          std::string& out) const {
  out.clear();
  for (const auto field : choice.fields)
    out.append(field < fields.size() ? fields[field] : "") += options_.separator;
  for (auto field = choice.rest.value_or(fields.size()); field < fields.size(); ++field) {
    out.append(fields[field]) += options_.separator;
  }
  // Hadoop takes one character off the end, however long the separator is.
  while (!out.empty() && record::continues_character(out.back())) out.pop_back();
  if (!out.empty()) out.pop_back();
}

void FieldSelection::run(RecordSource& input, RecordTypes input_types, RecordSink& output) const {
  const bool has_key = output_types().key == &record::text_type;
  const bool has_value = output_types().value == &record::text_type;
  record::Regex separator{options_.separator};
  BatchWriter records{output};
  std::string line;
  std::string key;
  std::string value;
  std::vector<std::string_view> fields;
  for (auto batch = input.next(); !batch.empty(); batch = input.next()) {
    for (const Record& record : batch) {
      line.clear();
      if (!options_.ignores_key) record::append_java_text(*input_types.key, record.key, line);
      if (!options_.is_mapper) line += options_.separator;
      record::append_java_text(*input_types.value, record.value, line);
      if (!record::is_ascii(line)) line = record::with_valid_utf8(line);
      split_fields(line, separator, fields);
      join(options_.key, fields, key);
      join(options_.value, fields, value);

      using record::text_size;
      char* at = records.add(has_key ? text_size(key) : 0, has_value ? text_size(value) : 0);
      if (has_key) at = record::write_text(at, key);
      if (has_value) record::write_text(at, value);
    }
  }
  records.flush();
}

}  // namespace faro::task_runner
