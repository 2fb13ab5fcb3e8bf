#include "task_runner/formats/format_options.hpp"

#include <fmt/core.h>

#include "conf/settings.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/text_input.hpp"
#include "os/error.hpp"
#include "record/java/regex.hpp"
#include "storage/code_points.hpp"
#include "storage/file_systems.hpp"
#include "task_runner/formats/combined_splits.hpp"
#include "task_runner/formats/sequence_formats.hpp"
#include "task_runner/formats/text_input.hpp"
#include "task_runner/formats/text_output.hpp"
#include "task_runner/formats/xml_input.hpp"

namespace faro::task_runner {
namespace {

/// Null if the output is not compressed.
std::shared_ptr<const codec::Codec> output_codec(const conf::Settings& settings) {
  if (!settings.get(conf::input_output.compress_output)) return nullptr;
  auto codec =
      codec::find_codec(settings.get(conf::input_output.output_codec), codec::codec_options(settings));
  if (!codec)
    settings.refuse(conf::input_output.output_codec,
                    "faro's codecs are default, gzip, bzip2, snappy, lz4 and zstd");
  return codec;
}

TextFileOptions text_file_options(const conf::Settings& settings) {
  return {.codecs = codec::codec_options(settings),
          .reads_raw = settings.get(conf::text_input.raw),
          .listed_codecs = settings.get(conf::text_input.codecs),
          .passthrough_suffix =
              conf::deferred([&] { return settings.get(conf::text_input.passthrough_suffix); })};
}

TextInputOptions text_input_options(const conf::Settings& settings, bool by_map_count) {
  return {.files = text_file_options(settings),
          .by_map_count = by_map_count,
          .max_line_length = settings.get(conf::input_output.max_line_length)};
}

char key_value_separator(const conf::Settings& settings) {
  const conf::Text& setting = conf::input_output.key_value_separator;
  const std::u32string separator = storage::code_points(settings.get(setting));
  if (separator.empty()) settings.refuse(setting, "it must be one character");
  // Hadoop keeps the low byte of the first character.
  return static_cast<char>(separator.front());
}

XmlOptions xml_options(const conf::Settings& settings) {
  const bool are_patterns = settings.get(conf::input_output.xml_slow_match);
  const auto mark = [&](const conf::Text& setting) {
    std::string text = settings.get(setting);
    if (text.empty()) {
      throw os::BadSettings(fmt::format(
          "the XML reader needs {}, as in -inputreader 'StreamXmlRecordReader,begin=<a>,end=</a>'",
          setting.name));
    }
    if (are_patterns) const record::Regex checked(text);
    return text;
  };
  return {.begin = mark(conf::input_output.xml_begin),
          .end = mark(conf::input_output.xml_end),
          .are_patterns = are_patterns};
}

SequenceOutputOptions sequence_output_options(const conf::Settings& settings) {
  auto codec = output_codec(settings);
  SequenceOutputOptions options{.block_size = settings.get(conf::input_output.sequence_block_size)};
  const std::string type = settings.get(conf::input_output.compression_type);
  if (codec && type != "NONE") {
    options.compression = type == "BLOCK" ? SequenceCompression::block : SequenceCompression::record;
    options.codec = std::move(codec);
  }
  return options;
}

}  // namespace

std::unique_ptr<InputFormat> input_format_from(const conf::Settings& settings, bool by_map_count) {
  const std::string name = settings.get(conf::input_output.input_format);
  if (name == "sequencefileasbinary")
    return sequence_as_binary_input(codec::codec_options(settings), by_map_count);
  if (name == "sequencefile" || name == "combinesequencefile")
    return sequence_input(codec::codec_options(settings), by_map_count);
  if (name == "sequencefileastext")
    return sequence_as_text_input(codec::codec_options(settings), by_map_count);
  if (name == "stream" && settings.get(conf::input_output.record_reader) == "xml")
    return xml_input(text_file_options(settings), xml_options(settings), by_map_count);

  const TextInputOptions text = text_input_options(settings, by_map_count);
  if (name == "text" || name == "combinetext")
    return text_input(text, settings.get(conf::input_output.record_delimiter));
  if (name == "auto") return auto_input(text, settings.get(conf::input_output.record_delimiter));
  if (name == "nline") return n_line_input(text, settings.get(conf::input_output.lines_per_map));
  return key_value_input(text, key_value_separator(settings));
}

bool combines_files(const conf::Settings& settings) {
  return settings.get(conf::input_output.input_format).starts_with("combine");
}

std::vector<std::vector<FileSplit>> combined_maps(const conf::Settings& settings, FileSystem& files) {
  return combined_splits(files.input_files(),
                         settings.get_if_set(conf::input_output.max_split_size).value_or(0));
}

std::unique_ptr<OutputFormat> output_format_from(const conf::Settings& settings) {
  if (settings.get(conf::input_output.output_format) == "sequencefile") {
    return sequence_output(sequence_output_options(settings));
  }
  return text_output(settings.get(conf::input_output.output_separator), output_codec(settings));
}

std::unique_ptr<JobInput> local_job_input(std::vector<std::string> paths, const conf::Settings& settings,
                                          std::shared_ptr<const storage::FileSystem> remote) {
  if (!paths.empty()) storage::require_no_path_filter(settings);
  return std::make_unique<JobInput>(
      std::make_unique<storage::FileSystems>(storage::storage_options(settings), std::move(remote)),
      std::move(paths), storage::listing_options(settings));
}

}  // namespace faro::task_runner
