#include "cli/record_printer.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <boost/json/serialize.hpp>

#include <cerrno>

#include "conf/text.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/error.hpp"
#include "os/hex.hpp"
#include "record/java/text.hpp"
#include "record/options.hpp"
#include "record/writables.hpp"

namespace faro::cli {
namespace {

constexpr std::size_t write_size = std::size_t{256} << 10;

void append_json(const WritableType& type, std::string_view field, std::string& out) {
  using namespace index_format;
  std::string text;
  type.append_text(field, text);
  const bool is_string = &type == &record::text_type || &type == &record::bytes_type ||
                         &type == &record::typed_bytes_type || &type == &record::opaque_type ||
                         text == "NaN" || text.ends_with("Infinity");
  if (!is_string) {
    out += &type == &record::null_type ? "null" : text;
  } else if (record::with_valid_utf8(text) == text) {
    out += boost::json::serialize(boost::json::string_view(text));
  } else {
    out.append(R"({"hex":")").append(os::to_hex(text)).append("\"}");
  }
}

void append_text_line(const RecordTypes& types, const Record& record, std::string& out) {
  types.key->append_text(record.key, out);
  if (types.key != &record::null_type && types.value != &record::null_type) out += '\t';
  types.value->append_text(record.value, out);
}

const WritableType& printed_type(const conf::Settings& settings, const conf::Text& setting) {
  if (conf::lowered(conf::trimmed(settings.get(setting))) == "raw") return record::opaque_type;
  try {
    return record::type_from(settings, setting, record::text_type);
  } catch (const os::BadSettings& error) {
    throw os::BadSettings(
        fmt::format("{}\n  -D {}=raw prints any class as hex, and orders keys by their serialised bytes.",
                    error.what(), setting.name));
  }
}

}  // namespace

Parameter format_parameter() {
  return {.name = "--format",
          .value_name = "FORMAT",
          .help = "How to print: text (the default), json (an object a line) or hex (the serialised bytes).",
          .choices = {"text", "json", "hex"}};
}

PrintFormat print_format(const Invocation& invocation) {
  const std::string name = invocation.value("--format");
  if (name == "json") return PrintFormat::json;
  return name == "hex" ? PrintFormat::hex : PrintFormat::text;
}

os::File standard_output() {
  const int copy = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) throw os::IoError("write", "stdout", errno);
  return {os::Descriptor(copy), "stdout"};
}

void RecordPrinter::print(const Record& record) {
  switch (format_) {
    case PrintFormat::text:
      append_text_line(types_, record, lines_);
      break;
    case PrintFormat::json:
      append_json(*types_.key, record.key, lines_.append(R"({"key":)"));
      append_json(*types_.value, record.value, lines_.append(R"(,"value":)"));
      lines_ += '}';
      break;
    case PrintFormat::hex:
      lines_.append(os::to_hex(record.key)).append("\t").append(os::to_hex(record.value));
      break;
  }
  lines_ += '\n';
  if (lines_.size() >= write_size) flush();
}

void RecordPrinter::flush() {
  out_.write(lines_);
  lines_.clear();
}

RecordTypes printed_types(const conf::Settings& settings, PrintFormat format) {
  return {&printed_type(settings, record::map_output_key_setting(settings)),
          format == PrintFormat::hex ? record::declared_map_output_types(settings).value
                                     : &printed_type(settings, record::map_output_value_setting(settings))};
}

}  // namespace faro::cli
