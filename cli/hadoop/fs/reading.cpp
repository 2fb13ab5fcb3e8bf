#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/hadoop/fs/verbs.hpp"
#include "codec/codec.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "record/java/text.hpp"
#include "task_runner/formats/sequence_file.hpp"

namespace faro::cli::fs_shell {
namespace {

/// How much -head and -tail show.
constexpr std::uint64_t glimpse_size = 1024;

std::string first_bytes(const RandomAccessSource& file, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(0, bytes));
  return bytes;
}

/// Appends what Java's toString() gives.
void append_field(const WritableType& type, std::string_view field, std::string& out) {
  if (&type == &record::null_type) {
    out += "(null)";
  } else {
    type.append_text(field, out);
  }
}

void print_records(const RandomAccessSource& file, const codec::CodecOptions& codecs, ByteSink& out) {
  constexpr std::size_t write_size = std::size_t{64} << 10;
  task_runner::SequenceFileReader reader(file, codecs);
  const RecordTypes types = reader.types();
  std::string lines;
  for (Record record; reader.next(record);) {
    append_field(*types.key, record.key, lines);
    lines += '\t';
    append_field(*types.value, record.value, lines);
    lines += '\n';
    if (lines.size() < write_size) continue;
    out.write(record::with_valid_utf8(lines));
    lines.clear();
  }
  out.write(record::with_valid_utf8(lines));
}

/// As in Hadoop, the first bytes decide for gzip and SequenceFiles, and the suffix for the other codecs.
void print_decoded(const Item& item, const RandomAccessSource& file, const codec::CodecOptions& codecs,
                   ByteSink& out) {
  const std::string start = first_bytes(file, 4);
  if (start.starts_with("SEQ")) return print_records(file, codecs, out);
  if (start == "Obj\x01") fail(item.shown, "faro cannot decode an Avro file");
  const auto codec = start.starts_with("\x1f\x8b") ? codec::find_codec("gzip", codecs)
                                                   : codec::codec_for_path(item.path, codecs);
  if (!codec || start.empty()) {
    pour_from(file, 0, out);
    return;
  }
  os::RangeSource compressed(file, 0, file.size());
  pour(*codec->decompress(compressed, item.shown), out);
}

/// -head and -tail take no glob.
std::vector<Item> literal_items(Call& call) {
  return call.items([&](const std::string& word) { return std::vector{call.paths.named(word)}; });
}

}  // namespace

void concatenate(Call& call) {
  call.arguments.parse({.switches = "ignoreCrc"});
  FileOutput out;
  call.for_each(call.items(), [&](const Item& item) { call.pour(item, out); });
}

void decode(Call& call) {
  call.arguments.parse({.switches = "ignoreCrc"});
  const codec::CodecOptions codecs = codec::codec_options(call.settings);
  FileOutput out;
  call.for_each(call.items(), [&](const Item& item) { print_decoded(item, *call.open(item), codecs, out); });
}

void head(Call& call) {
  call.arguments.parse({.most = 1});
  call.for_each(literal_items(call),
                [&](const Item& item) { FileOutput().write(first_bytes(*call.open(item), glimpse_size)); });
}

void tail(Call& call) {
  call.arguments.parse({.most = 1, .switches = "f", .with_values = "s"});
  const std::string given_pause = call.arguments.value("s").value_or("");
  const int milliseconds = given_pause.empty() ? 0 : whole_number(given_pause);
  const std::chrono::milliseconds pause(milliseconds > 0 ? milliseconds : 5000);
  FileOutput out;
  call.for_each(literal_items(call), [&](const Item& item) {
    auto file = call.open(item);
    std::uint64_t offset = pour_from(*file, file->size() - std::min(file->size(), glimpse_size), out);
    while (call.arguments.has("f")) {
      std::this_thread::sleep_for(pause);
      // An append replaces the file, so it is opened again.
      file = call.open(item);
      offset = pour_from(*file, std::min(offset, file->size()), out);
    }
  });
}

}  // namespace faro::cli::fs_shell
