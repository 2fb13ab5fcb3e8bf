#include "cli/hadoop/typed_bytes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/hadoop/fs/stage.hpp"
#include "cli/hadoop/generic_options.hpp"
#include "conf/secrets.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/storage.hpp"
#include "conf/text.hpp"
#include "conf/value.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "storage/file_systems.hpp"
#include "storage/writing.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/formats/sequence_file.hpp"
#include "task_runner/streaming/record_decoder.hpp"
#include "task_runner/streaming/record_encoder.hpp"

namespace faro::cli {
namespace {

using namespace task_runner;

/// Hadoop's tools return -1 for these, and 1 for wrong usage and for an exception.
constexpr int no_match = 255;
constexpr int path_exists = 255;

os::File standard_stream(int descriptor, std::string name) {
  return {os::Descriptor(::dup(descriptor)), std::move(name)};
}

int dump(const std::string& glob, conf::Settings settings) {
  settings.replace(conf::input_output.input_format, "auto", "dumptb");
  const auto input = local_job_input({glob}, settings);
  std::vector<FileSystem::Entry> files;
  try {
    files = input->input_files();
  } catch (const storage::BadPath& error) {
    fmt::print(stderr, "dumptb: {}\n", conf::without_secrets(error.what()));
    return glob.find_first_of("*?[{") == std::string::npos ? 1 : no_match;
  }
  const auto format = input_format_from(settings, true);
  os::File out = standard_stream(STDOUT_FILENO, "stdout");
  ByteQueue encoded;
  for (const FileSystem::Entry& file : files) {
    const auto reader = format->open({file.path, 0, file.size}, *input);
    RecordEncoder encoder({.protocol = Protocol::typed_bytes}, reader->types());
    for (auto records = reader->next(); !records.empty(); records = reader->next()) {
      try {
        encoder.encode(records, encoded);
      } catch (const os::Error& error) {
        throw os::CorruptData(fmt::format("{}: {}", os::printable(file.path), error.what()));
      }
      out.write(encoded.held());
      encoded.drop(encoded.held().size());
    }
  }
  return 0;
}

SequenceFileHeader header_for(const conf::Settings& settings) {
  constexpr std::string_view key = "io.seqfile.compression.type";
  const auto type = conf::parse_choice(settings.find(key).value_or("RECORD"), "NONE RECORD BLOCK");
  if (!type) settings.refuse_key(key, "it must be NONE, RECORD or BLOCK");
  const std::string class_name(record::typed_bytes_type.class_name);
  if (*type == "NONE") return {.key_class = class_name, .value_class = class_name};
  return {.key_class = class_name,
          .value_class = class_name,
          .compression = *type == "BLOCK" ? SequenceCompression::block : SequenceCompression::record,
          .codec = codec::find_codec("default", codec::codec_options(settings))};
}

void decode_stdin(RecordSink& out) {
  constexpr std::size_t block_size = std::size_t{256} << 10;
  os::File in = standard_stream(STDIN_FILENO, "stdin");
  RecordDecoder decoder({.protocol = Protocol::typed_bytes}, out);
  ByteQueue bytes;
  try {
    while (const std::size_t got = in.read(bytes.room(block_size))) {
      bytes.added(got);
      bytes.drop(decoder.decode(bytes.held()));
    }
    decoder.finish(bytes.held());
  } catch (const BadOutput& error) {
    throw os::CorruptData(fmt::format("stdin does not hold pairs of typed bytes: {}", error.what()));
  }
}

int load(const std::string& path, const conf::Settings& settings) {
  const storage::StorageOptions options = storage::storage_options(settings);
  const std::string target = storage::FileSystems(options).disk_path(path);
  const auto refuse_existing = [] {
    fmt::print(stderr, "given path exists already!\n");
    return path_exists;
  };
  if (os::exists(target)) return refuse_existing();
  SequenceFileHeader header = header_for(settings);
  storage::create_folders(storage::parent_of(target), options.writing);
  fs_shell::Stage stage(storage::parent_of(target));
  const std::string staged = stage.new_path();
  const auto file = storage::create_file(staged, options.writing);
  SequenceFileWriter writer(*file, std::move(header), settings.get(conf::input_output.sequence_block_size));
  decode_stdin(writer);
  writer.close();
  file->close();
  if (storage::rename_to_new(staged, target) != 0) {
    if (errno == EEXIST) return refuse_existing();
    throw os::IoError("create", target, errno);
  }
  storage::sync_folder(stage.folder(), options.writing);
  return 0;
}

}  // namespace

bool is_typed_bytes_command(std::span<const std::string> words) {
  return !words.empty() && (conf::lowered(words[0]) == "dumptb" || conf::lowered(words[0]) == "loadtb");
}

int run_typed_bytes_command(std::span<const std::string> words, conf::Settings settings) {
  const bool dumps = conf::lowered(words.front()) == "dumptb";
  words = words.subspan(1);
  take_generic_options(words, settings);
  settings.pick(conf::storage.default_file_system, "hdfs:///", "faro-hadoop");
  if (words.size() != 1) {
    fmt::print(stderr, "Too {} arguments!\nUsage: mapred streaming {}\n", words.empty() ? "few" : "many",
               dumps ? "dumptb <glob-pattern>" : "loadtb <path>");
    return 1;
  }
  return dumps ? dump(words.front(), std::move(settings)) : load(words.front(), settings);
}

}  // namespace faro::cli
