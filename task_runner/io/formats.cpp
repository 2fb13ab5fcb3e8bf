#include "task_runner/io/formats.hpp"

#include "task_runner/io/text_input.hpp"
#include "task_runner/io/text_output.hpp"

namespace faro::task_runner {
namespace {

/// Null if the output is not compressed.
std::shared_ptr<const index_format::Codec> output_codec(const conf::Settings& settings) {
  if (!settings.flag("mapreduce.output.fileoutputformat.compress")) return nullptr;
  constexpr std::string_view key = "mapreduce.output.fileoutputformat.compress.codec";
  auto codec = index_format::find_codec(settings.text(key), settings);
  if (!codec) settings.refuse(key, "faro's codecs are default, gzip, bzip2, snappy, lz4 and zstd");
  return codec;
}

}  // namespace

std::unique_ptr<InputFormat> input_format_from(const conf::Settings& settings, bool old_api) {
  constexpr std::string_view key = "mapreduce.job.inputformat.class";
  const std::string name = settings.choice(key);
  if (name == "text") return text_input(settings, old_api);
  if (name == "nline") return n_line_input(settings);
  if (name == "keyvalue") return key_value_input(settings, old_api);
  settings.refuse(key, "faro cannot read this format");
}

std::unique_ptr<OutputFormat> output_format_from(const conf::Settings& settings) {
  constexpr std::string_view key = "mapreduce.job.outputformat.class";
  if (settings.choice(key) != "text") settings.refuse(key, "faro cannot write this format");
  return text_output(settings.text("mapreduce.output.textoutputformat.separator"), output_codec(settings));
}

}  // namespace faro::task_runner
