#include "task_runner/recording/description.hpp"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "index_format/spill_record.hpp"
#include "os/error.hpp"
#include "os/file.hpp"

namespace faro::task_runner {
namespace {

namespace json = boost::json;

constexpr std::int64_t format_version = 1;
constexpr std::size_t largest_file = std::size_t{256} << 20;
constexpr std::int64_t most_maps = 0x7fffffff;

/// Takes typed values out of one description, and names the field that is wrong.
class FieldReader {
 public:
  explicit FieldReader(const std::string& path) : path_(path) {}

  [[noreturn]] void fail(std::string_view cause) const {
    throw os::CorruptData(
        fmt::format("{} is damaged: {}\n  Without that file, the folder replays as a bare copy, with the "
                    "settings given by -D or --conf.",
                    os::printable(path_), cause));
  }

  [[nodiscard]] const json::object& object(const json::value& value, std::string_view name) const {
    if (!value.is_object()) fail(fmt::format("{} is not a JSON object", name));
    return value.get_object();
  }
  [[nodiscard]] const json::array& array(const json::value& value, std::string_view name) const {
    if (!value.is_array()) fail(fmt::format("{} is not a list", name));
    return value.get_array();
  }
  [[nodiscard]] std::string text(const json::value& value, std::string_view name) const {
    if (!value.is_string()) fail(fmt::format("{} is missing, or is not a string", os::printable(name)));
    return std::string(value.get_string());
  }
  [[nodiscard]] bool flag(const json::value& value, std::string_view name) const {
    if (!value.is_bool()) fail(fmt::format("{} is missing, or is neither true nor false", name));
    return value.get_bool();
  }
  [[nodiscard]] std::uint32_t number(const json::value& value, std::string_view name, std::int64_t least,
                                     std::int64_t most) const {
    if (!value.is_int64() || value.get_int64() < least || value.get_int64() > most)
      fail(fmt::format("{} is missing, or is not a whole number from {} to {}", name, least, most));
    return static_cast<std::uint32_t>(value.get_int64());
  }

 private:
  const std::string& path_;
};

/// Null if the field is missing.
const json::value& field(const json::object& fields, std::string_view name) {
  static const json::value missing;
  const json::value* const found = fields.if_contains(name);
  return found != nullptr ? *found : missing;
}

void read_end(const FieldReader& read, const json::object& end, RecordingDescription& description) {
  description.outcome = read.text(field(end, "outcome"), "outcome");
  const json::array& attempts = read.array(field(end, "attempts"), "attempts");
  if (attempts.size() != description.maps)
    read.fail(fmt::format("it has {} attempts for {} maps", attempts.size(), description.maps));
  for (std::uint32_t map = 0; map < description.maps; ++map) {
    if (!attempts[map].is_null()) description.attempts[map] = read.text(attempts[map], "an attempt");
  }
  for (const json::value& map : read.array(field(end, "left_out"), "left_out"))
    description.left_out.insert(read.number(map, "a map in left_out", 0, std::int64_t{description.maps} - 1));
}

json::object end_fields(const RecordingDescription& description) {
  json::array attempts(description.maps);
  for (const auto& [map, attempt] : description.attempts) attempts.at(map) = attempt;
  return {{"outcome", description.outcome},
          {"attempts", attempts},
          {"left_out", json::array(description.left_out.begin(), description.left_out.end())}};
}

}  // namespace

std::string recorded_map_folder(std::uint32_t map) { return fmt::format("map-{:05}", map); }

std::string encode_description(const RecordingDescription& description) {
  json::object fields{{"version", format_version},
                      {"job", description.job},
                      {"maps", description.maps},
                      {"reduces", description.reduces},
                      {"plain_part_names", description.has_plain_part_names}};
  if (const auto& program = description.program) {
    fields["program"] =
        json::object{{"job", program->job}, {"step", program->step}, {"own_order", program->has_own_order}};
  }
  json::object& settings = fields["settings"].emplace_object();
  for (const auto& [key, value] : description.settings) settings[key] = value;
  if (!description.outcome.empty()) fields["end"] = end_fields(description);
  return json::serialize(fields) + "\n";
}

RecordingDescription read_description(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const FieldReader read(path);
  std::string text = os::read_file(path, largest_file);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  json::parse_options options;
  options.allow_invalid_utf8 = true;  // A separator may be any bytes.
  boost::system::error_code failure;
  const json::value document = json::parse(text, failure, {}, options);
  if (failure) read.fail(fmt::format("it is not JSON ({})", failure.message()));
  const json::object& fields = read.object(document, "its content");
  if (const auto version = read.number(field(fields, "version"), "version", 1, most_maps);
      version != format_version) {
    throw os::CorruptData(fmt::format("{} has version {}, and this faro reads version {}: use a newer faro",
                                      os::printable(path), version, format_version));
  }
  RecordingDescription description{
      .job = read.text(field(fields, "job"), "job"),
      .maps = read.number(field(fields, "maps"), "maps", 0, most_maps),
      .reduces = read.number(field(fields, "reduces"), "reduces", 1, index_format::max_partitions),
      .has_plain_part_names = read.flag(field(fields, "plain_part_names"), "plain_part_names")};
  if (fields.contains("program")) {
    const json::object& program = read.object(field(fields, "program"), "program");
    description.program = {.job = read.text(field(program, "job"), "the program's job"),
                           .step = read.number(field(program, "step"), "step", 0, most_maps),
                           .has_own_order = read.flag(field(program, "own_order"), "own_order")};
  }
  for (const auto& setting : read.object(field(fields, "settings"), "settings"))
    description.settings[std::string(setting.key())] = read.text(setting.value(), setting.key());
  if (fields.contains("end")) read_end(read, read.object(field(fields, "end"), "end"), description);
  return description;
}

}  // namespace faro::task_runner
