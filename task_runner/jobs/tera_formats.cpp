#include "task_runner/jobs/tera_formats.hpp"

#include <stdexcept>

#include "faro/writable.hpp"

namespace faro::task_runner {
namespace {

using Text = Writable<std::string_view>;

class TeraReader final : public RecordReader {
 public:
  TeraReader(const FileSplit& split, std::unique_ptr<RandomAccessSource> file)
      : split_(split),
        file_(std::move(file)),
        at_(next_record(split.start)),
        end_(next_record(split.start + split.length)) {}

  std::span<const Record> next() override {
    batch_.clear();
    const std::span bytes = std::span(bytes_).first(std::min<std::uint64_t>(bytes_.size(), end_ - at_));
    if (file_->read_at(at_, bytes) < bytes.size())
      throw std::runtime_error(split_.path + " has become shorter");
    at_ += bytes.size();
    for (std::string_view rest(bytes.data(), bytes.size()); !rest.empty();) {
      const std::string_view key = take_bytes(rest, tera_key_size);
      const std::string_view value = take_bytes(rest, tera_record_size - tera_key_size);
      Text::write(Text::write(batch_.add(Text::size(key), Text::size(value)), key), value);
    }
    return batch_.records();
  }

  [[nodiscard]] RecordTypes types() const override { return {Text::type, Text::type}; }
  [[nodiscard]] std::uint64_t bytes_read() const override {
    return std::min(at_ - split_.start, split_.length);
  }

 private:
  static std::uint64_t next_record(std::uint64_t offset) {
    return (offset + tera_record_size - 1) / tera_record_size * tera_record_size;
  }

  FileSplit split_;
  std::unique_ptr<RandomAccessSource> file_;
  std::uint64_t at_;
  std::uint64_t end_;
  std::array<char, RecordBatch::max_records * tera_record_size> bytes_;
  RecordBatch batch_;
};

class TeraWriter final : public RecordWriter {
 public:
  explicit TeraWriter(ByteSink& file) : file_(file) {}

  void write(const RecordBatch& batch) override {
    constexpr std::size_t block = std::size_t{256} << 10;
    for (const Record& record : batch.records()) {
      held_.append(parse<std::string_view>(record.key)).append(parse<std::string_view>(record.value));
    }
    if (held_.size() < block) return;
    file_.write(std::string_view(held_).substr(0, block));
    held_.erase(0, block);
  }

  void close() override { file_.write(held_); }

 private:
  ByteSink& file_;
  std::string held_;
};

}  // namespace

std::unique_ptr<RecordReader> TeraInput::open(const FileSplit& split, FileSystem& files) {
  auto file = files.open(split.path);
  if (file->size() % tera_record_size != 0) {
    throw std::runtime_error(split.path + " has " + std::to_string(file->size()) +
                             " bytes, which is not a whole number of 100-byte records");
  }
  return std::make_unique<TeraReader>(split, std::move(file));
}

std::unique_ptr<RecordWriter> TeraOutput::open(ByteSink& file, RecordTypes /*types*/) {
  return std::make_unique<TeraWriter>(file);
}

}  // namespace faro::task_runner
