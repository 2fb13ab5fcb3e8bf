#include "task_runner/formats/sequence_formats.hpp"

#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "record/java/text.hpp"
#include "task_runner/formats/record_offsets.hpp"
#include "task_runner/formats/splits.hpp"

namespace faro::task_runner {
namespace {

class SequenceRecords : public RecordReader, public RecordOffsets {
 public:
  SequenceRecords(const FileSplit& split, FileSystem& files, const codec::CodecOptions& codecs,
                  bool as_binary)
      : as_binary_(as_binary),
        split_(split),
        file_(open_split(split, files)),
        reader_(*file_, codecs, split.start, split.length),
        types_(as_binary ? RecordTypes{&record::bytes_type, &record::bytes_type} : reader_.types()),
        has_pending_(reader_.next(pending_)) {}

  std::span<const Record> next() override {
    batch_.clear();
    const std::size_t lengths = as_binary_ ? 2 * length_size : 0;
    while (has_pending_ && batch_.has_room(lengths + pending_.key.size() + pending_.value.size())) {
      offsets_[batch_.records().size()] = reader_.record_start();
      as_binary_ ? add_as_bytes(pending_) : batch_.add(pending_);
      has_pending_ = reader_.next(pending_);
    }
    return batch_.records();
  }

  [[nodiscard]] RecordTypes types() const override { return types_; }
  [[nodiscard]] std::uint64_t bytes_read() const override {
    return has_pending_ ? bytes_before(reader_.position(), split_) : split_.length;
  }
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::size_t index) const override {
    return offsets_[index];
  }

 private:
  static constexpr std::size_t length_size = sizeof(std::int32_t);

  /// Adds each serialised field as the content of a BytesWritable.
  void add_as_bytes(const Record& stored) {
    char* at = batch_.add(length_size + stored.key.size(), length_size + stored.value.size());
    for (const std::string_view field : {stored.key, stored.value}) {
      os::store_big_endian(at, static_cast<std::int32_t>(field.size()));
      at = record::copy_bytes(at + length_size, field);
    }
  }

  bool as_binary_;
  FileSplit split_;
  std::unique_ptr<RandomAccessSource> file_;
  SequenceFileReader reader_;
  RecordTypes types_;
  Record pending_;
  bool has_pending_;
  RecordBatch batch_;
  std::array<std::uint64_t, RecordBatch::max_records> offsets_{};
};

class RecordsAsText final : public RecordReader, public RecordOffsets {
 public:
  explicit RecordsAsText(std::unique_ptr<RecordReader> typed) : typed_(std::move(typed)) {}

  std::span<const Record> next() override {
    const std::span<const Record> typed = typed_->next();
    const RecordTypes from = typed_->types();
    for (std::size_t i = 0; i < typed.size(); ++i) {
      records_[i] = {as_text(*from.key, typed[i].key, texts_[2 * i]),
                     as_text(*from.value, typed[i].value, texts_[2 * i + 1])};
    }
    return {records_.data(), typed.size()};
  }

  [[nodiscard]] RecordTypes types() const override { return {&record::text_type, &record::text_type}; }
  [[nodiscard]] std::uint64_t bytes_read() const override { return typed_->bytes_read(); }
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::size_t index) const override {
    return offset_in(*typed_, index);
  }

 private:
  static std::string_view as_text(const WritableType& type, std::string_view serialised, std::string& room) {
    std::string text;
    if (&type == &record::null_type) {
      text = "(null)";
    } else {
      type.append_text(serialised, text);
      text = record::with_valid_utf8(text);
    }
    std::string length;
    record::append_vint(length, static_cast<std::int64_t>(text.size()));
    return room = length + text;
  }

  std::unique_ptr<RecordReader> typed_;
  std::array<std::string, 2 * RecordBatch::max_records> texts_;
  std::array<Record, RecordBatch::max_records> records_;
};

class SequenceInput : public InputFormat {
 public:
  SequenceInput(codec::CodecOptions codecs, bool by_map_count, bool as_binary = false)
      : codecs_(std::move(codecs)), by_map_count_(by_map_count), as_binary_(as_binary) {}

  std::vector<FileSplit> splits(FileSystem& files, const Configuration& settings) override {
    constexpr std::uint64_t bytes_between_sync_marks = 102400;
    return split_files(files.input_files(), settings,
                       {.by_map_count = by_map_count_, .smallest = bytes_between_sync_marks});
  }

  std::unique_ptr<RecordReader> open(const FileSplit& split, FileSystem& files) override {
    return std::make_unique<SequenceRecords>(split, files, codecs_, as_binary_);
  }

 private:
  codec::CodecOptions codecs_;
  bool by_map_count_;
  bool as_binary_;
};

class SequenceAsTextInput final : public SequenceInput {
 public:
  using SequenceInput::SequenceInput;

  std::unique_ptr<RecordReader> open(const FileSplit& split, FileSystem& files) override {
    return std::make_unique<RecordsAsText>(SequenceInput::open(split, files));
  }
};

class AutoInput final : public InputFormat {
 public:
  AutoInput(const TextInputOptions& options, std::string delimiter)
      : text_(text_input(options, std::move(delimiter))),
        sequence_(options.files.codecs, options.by_map_count) {}

  std::vector<FileSplit> splits(FileSystem& files, const Configuration& settings) override {
    return text_->splits(files, settings);
  }

  std::unique_ptr<RecordReader> open(const FileSplit& split, FileSystem& files) override {
    std::string start(3, '\0');
    files.open(split.path)->read_at(0, start);
    return start == "SEQ" ? sequence_.open(split, files) : text_->open(split, files);
  }

 private:
  std::unique_ptr<InputFormat> text_;
  SequenceInput sequence_;
};

class SequenceWriter final : public RecordWriter {
 public:
  SequenceWriter(ByteSink& file, SequenceFileHeader header, std::size_t block_size)
      : writer_(file, std::move(header), block_size) {}

  void write(const RecordBatch& batch) override { writer_.write(batch); }
  void close() override { writer_.close(); }

 private:
  SequenceFileWriter writer_;
};

class SequenceOutput final : public OutputFormat {
 public:
  explicit SequenceOutput(SequenceOutputOptions options) : options_(std::move(options)) {}

  std::unique_ptr<RecordWriter> open(ByteSink& file, RecordTypes types) override {
    return std::make_unique<SequenceWriter>(
        file,
        SequenceFileHeader{.key_class = std::string(types.key->class_name),
                           .value_class = std::string(types.value->class_name),
                           .compression = options_.compression,
                           .codec = options_.codec},
        options_.block_size);
  }

 private:
  SequenceOutputOptions options_;
};

}  // namespace

std::unique_ptr<InputFormat> sequence_input(const codec::CodecOptions& codecs, bool by_map_count) {
  return std::make_unique<SequenceInput>(codecs, by_map_count);
}

std::unique_ptr<InputFormat> sequence_as_text_input(const codec::CodecOptions& codecs, bool by_map_count) {
  return std::make_unique<SequenceAsTextInput>(codecs, by_map_count);
}

std::unique_ptr<InputFormat> sequence_as_binary_input(const codec::CodecOptions& codecs, bool by_map_count) {
  return std::make_unique<SequenceInput>(codecs, by_map_count, true);
}

std::unique_ptr<InputFormat> auto_input(const TextInputOptions& options, std::string delimiter) {
  return std::make_unique<AutoInput>(options, std::move(delimiter));
}

std::unique_ptr<OutputFormat> sequence_output(SequenceOutputOptions options) {
  return std::make_unique<SequenceOutput>(std::move(options));
}

}  // namespace faro::task_runner
