#include "task_runner/formats/line_records.hpp"

#include <cstring>
#include <vector>
#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "task_runner/formats/record_offsets.hpp"

namespace faro::task_runner {
namespace {

using record::vint_size;
using Line = LineReader::Line;

/// Turns parts of one batch of lines, taken in order, into serialised Texts, in place if possible.
///
/// A Text needs its length in front. Up to 127 bytes the length is one byte, which overwrites the terminator
/// or separator before the text. A Text whose length does not fit is copied, which frees room for the next
/// one's.
class TextPlacer {
 public:
  TextPlacer(std::span<const Line> lines, std::vector<char>& copies)
      : free_(lines.front().data - LineReader::headroom),
        end_(lines.back().data + lines.back().size),
        copies_(copies) {}

  std::string_view place(char* payload, std::size_t size) {
    const std::size_t prefix = vint_size(static_cast<std::int64_t>(size));
    if (payload - prefix < free_) [[unlikely]]
      return copy(payload, size);
    record::write_vint(payload - prefix, static_cast<std::int64_t>(size));
    free_ = payload + size;
    return {payload - prefix, prefix + size};
  }

  std::string_view copy(const char* payload, std::size_t size) {
    if (next_copy_ == nullptr) {
      // Room for every later copy too, so that none of them moves. A line is one or two Texts.
      const std::size_t lengths = 2 * LineReader::max_lines * record::max_vint_size;
      const std::size_t rest =
          std::min(static_cast<std::size_t>(end_ - payload), size + LineReader::max_span);
      copies_.resize(std::max(copies_.size(), rest + lengths + RecordBatch::padding));
      next_copy_ = copies_.data();
    }
    char* const at = next_copy_;
    next_copy_ = record::write_text(at, {payload, size});
    return {at, next_copy_};
  }

 private:
  const char* free_;
  const char* end_;
  std::vector<char>& copies_;
  char* next_copy_ = nullptr;
};

class LineRecords : public RecordReader, public RecordOffsets {
 public:
  explicit LineRecords(SplitLines lines) : lines_(std::move(lines)) {}

  std::span<const Record> next() final {
    const std::span<const Line> lines = lines_.next();
    batch_ = lines;
    if (!lines.empty()) make_records(lines, TextPlacer(lines, copies_), records_.data());
    return {records_.data(), lines.size()};
  }

  [[nodiscard]] std::uint64_t bytes_read() const final { return lines_.bytes_read(); }
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::size_t index) const final {
    return batch_[index].offset;
  }

 private:
  virtual void make_records(std::span<const Line> lines, TextPlacer texts, Record* out) = 0;

  SplitLines lines_;
  std::span<const Line> batch_;
  std::vector<char> copies_;
  std::array<Record, LineReader::max_lines> records_;
};

class OffsetRecords final : public LineRecords {
 public:
  using LineRecords::LineRecords;

  [[nodiscard]] RecordTypes types() const override { return {&record::long_type, &record::text_type}; }
  [[nodiscard]] bool pads_values() const override { return true; }

 private:
  void make_records(std::span<const Line> lines, TextPlacer texts, Record* out) override {
    char* key = keys_.data();
    for (Line line : lines) {
      *out++ = {{key, sizeof line.offset}, texts.place(line.data, line.size)};
      key = os::store_big_endian(key, line.offset);
    }
  }

  std::array<char, LineReader::max_lines * sizeof(Line::offset)> keys_;
};

class KeyValueRecords final : public LineRecords {
 public:
  KeyValueRecords(SplitLines lines, char separator) : LineRecords(std::move(lines)), separator_(separator) {}

  [[nodiscard]] RecordTypes types() const override { return {&record::text_type, &record::text_type}; }

 private:
  void make_records(std::span<const Line> lines, TextPlacer texts, Record* out) override {
    constexpr std::string_view empty_text("\0", 1);
    for (Line line : lines) {
      auto* const separator = static_cast<char*>(std::memchr(line.data, separator_, line.size));
      if (separator == nullptr) {
        *out++ = {texts.place(line.data, line.size), empty_text};
        continue;
      }
      const auto key_size = static_cast<std::size_t>(separator - line.data);
      const std::size_t value_size = line.size - key_size - 1;
      // Copying a short key makes room for a long value's length.
      const bool moves_key = vint_size(static_cast<std::int64_t>(value_size)) > 1 && key_size < value_size;
      const auto key = moves_key ? texts.copy(line.data, key_size) : texts.place(line.data, key_size);
      *out++ = {key, texts.place(separator + 1, value_size)};
    }
  }

  char separator_;
};

}  // namespace

std::unique_ptr<RecordReader> offset_records(SplitLines lines) {
  return std::make_unique<OffsetRecords>(std::move(lines));
}

std::unique_ptr<RecordReader> key_value_records(SplitLines lines, char separator) {
  return std::make_unique<KeyValueRecords>(std::move(lines), separator);
}

}  // namespace faro::task_runner
