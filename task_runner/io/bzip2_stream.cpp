// A bzip2 stream is "BZh", a digit, blocks that each begin with a 48-bit mark and a CRC, and an end mark with
// the CRC of them all. Marks lie at any bit. A block depends on no other, so each is shifted into a stream of
// its own, which the ordinary codec decodes and checks.

#include <optional>
#include <string>

#include "os/error.hpp"
#include "os/memory_stream.hpp"
#include "task_runner/io/split_stream.hpp"

namespace faro::task_runner {
namespace {

constexpr std::uint64_t block_mark = 0x314159265359;
constexpr std::uint64_t end_mark = 0x177245385090;
constexpr unsigned mark_bits = 48;
constexpr unsigned crc_bits = 32;
constexpr std::uint64_t header_size = 4;
/// A block holds 900,000 symbols of at most 20 bits, and its tables.
constexpr std::uint64_t max_block_size = std::uint64_t{4} << 20;

struct Mark {
  std::uint64_t bit = 0;
  bool ends_stream = false;

  [[nodiscard]] std::uint64_t byte() const { return bit / 8; }
};

/// The first mark that begins at or after `from_bit`, and before byte `limit`.
std::optional<Mark> find_mark(const RandomAccessSource& file, std::uint64_t from_bit, std::uint64_t limit) {
  std::string bytes(std::size_t{16} << 10, '\0');
  std::uint64_t window = 0;
  for (std::uint64_t at = from_bit / 8; at < limit + mark_bits / 8;) {
    const std::size_t got = file.read_at(at, bytes);
    if (got == 0) break;
    for (const char byte : std::string_view(bytes).substr(0, got)) {
      window = window << 8 | static_cast<std::uint8_t>(byte);
      ++at;
      for (unsigned after = 8; after-- > 0;) {
        const std::uint64_t bits = window >> after & ((std::uint64_t{1} << mark_bits) - 1);
        if ((bits != block_mark && bits != end_mark) || at * 8 < from_bit + mark_bits + after) continue;
        const Mark mark{.bit = at * 8 - after - mark_bits, .ends_stream = bits == end_mark};
        return mark.byte() < limit ? std::optional(mark) : std::nullopt;
      }
    }
  }
  return std::nullopt;
}

/// The block in bits `from` to `to`, as a whole stream.
std::string stream_of_block(const RandomAccessSource& file, std::uint64_t from, std::uint64_t to) {
  std::string stored((to - from) / 8 + 2, '\0');
  file.read_at(from / 8, stored);
  std::string stream = "BZh9";
  for (std::size_t i = 0; i + 1 < stored.size(); ++i) {
    const unsigned pair =
        static_cast<std::uint8_t>(stored[i]) << 8 | static_cast<std::uint8_t>(stored[i + 1]);
    stream += static_cast<char>(pair >> (8 - from % 8));
  }

  std::uint64_t length = header_size * 8 + (to - from);
  const auto append = [&](std::uint64_t value, unsigned bits) {
    for (; bits-- > 0; ++length) {
      stream.resize(length / 8 + 1);
      const unsigned kept = static_cast<std::uint8_t>(stream.back()) & 0xff00U >> length % 8;
      stream.back() = static_cast<char>(kept | (value >> bits & 1) << (7 - length % 8));
    }
  };
  // The CRC of a stream of one block is that of the block.
  const auto crc = index_format::load_big_endian<std::uint32_t>(&stream[header_size + mark_bits / 8]);
  append(end_mark, mark_bits);
  append(crc, crc_bits);
  return stream;
}

class Bzip2Stream final : public SplitStream {
 public:
  Bzip2Stream(const RandomAccessSource& file, const index_format::Codec& codec, std::uint64_t start,
              std::uint64_t end)
      // The first block goes to the split at 0, however short that is.
      : file_(file), codec_(codec), start_(start), file_end_(std::max(end, header_size + 1)), offset_(start) {
    mark_ = start == 0 ? first_mark_of_stream(0)
                       : find_mark(file, std::max(start, header_size + 1) * 8, file_end_);
  }

  std::size_t read(std::span<char> into) override {
    while (block_ || open_block()) {
      if (const std::size_t got = block_->read(into)) {
        offset_ += got;
        return got;
      }
      block_.reset();
    }
    return 0;
  }

  [[nodiscard]] std::uint64_t start() const override { return start_; }
  [[nodiscard]] std::uint64_t end() const override { return end_; }
  [[nodiscard]] std::uint64_t file_position() const override { return mark_ ? mark_->byte() : file_end_; }

 private:
  /// Empty if the file ends at `at`.
  [[nodiscard]] std::optional<Mark> first_mark_of_stream(std::uint64_t at) const {
    if (at == file_.size()) return std::nullopt;
    std::string header(header_size, '\0');
    file_.read_at(at, header);
    const std::uint64_t first_bit = (at + header_size) * 8;
    const std::optional<Mark> mark = find_mark(file_, first_bit, at + header_size + 1);
    if (!header.starts_with("BZh") || !mark || mark->bit != first_bit) {
      throw os::CorruptData(file_.name(), std::min(at, file_.size()),
                            "the bzip2 data is damaged or cut short");
    }
    return mark;
  }

  bool open_block() {
    while (mark_ && mark_->ends_stream) {
      mark_ = first_mark_of_stream((mark_->bit + mark_bits + crc_bits + 7) / 8);
    }
    if (!mark_) return false;
    const Mark mark = *mark_;
    if (mark.byte() >= file_end_ && end_ == unknown_end) end_ = offset_;
    mark_ = find_mark(file_, mark.bit + mark_bits + crc_bits, mark.byte() + max_block_size);
    if (!mark_) throw os::CorruptData(file_.name(), mark.byte(), "this bzip2 block is damaged or cut short");
    stream_ = stream_of_block(file_, mark.bit, mark_->bit);
    stored_.emplace(stream_);
    block_ = codec_.decompress(
        *stored_, std::string(file_.name()) + ", in the block at byte " + std::to_string(mark.byte()));
    return true;
  }

  const RandomAccessSource& file_;
  const index_format::Codec& codec_;
  std::uint64_t start_;
  std::uint64_t file_end_;
  std::uint64_t offset_;
  std::uint64_t end_ = unknown_end;
  /// The one after the open block.
  std::optional<Mark> mark_;
  std::string stream_;
  std::optional<os::MemorySource> stored_;
  std::unique_ptr<os::ByteSource> block_;
};

}  // namespace

std::unique_ptr<SplitStream> bzip2_stream(const RandomAccessSource& file, const index_format::Codec& codec,
                                          std::uint64_t start, std::uint64_t end) {
  return std::make_unique<Bzip2Stream>(file, codec, start, end);
}

}  // namespace faro::task_runner
