#include "codec/split_stream.hpp"

#include <algorithm>

#include "os/file.hpp"

namespace faro::codec {
namespace {

class PlainStream final : public SplitStream {
 public:
  PlainStream(const RandomAccessSource& file, std::uint64_t start, std::uint64_t end)
      : rest_(file, start, file.size() - std::min(start, file.size())),
        start_(start),
        end_(end),
        position_(start) {}

  std::size_t read(std::span<char> into) override {
    // Past the split's end, only one more record is needed: read a little, and more if the record turns out
    // to be long.
    constexpr std::uint64_t usual_record = 4096;
    const std::uint64_t wanted = usual_record + (position_ < end_ ? end_ - position_ : position_ - end_);
    const std::size_t got = rest_.read(into.first(std::min<std::uint64_t>(into.size(), wanted)));
    position_ += got;
    return got;
  }

  [[nodiscard]] std::uint64_t start() const override { return start_; }
  [[nodiscard]] std::uint64_t end() const override { return end_; }
  [[nodiscard]] std::uint64_t file_position() const override { return position_; }

 private:
  os::RangeSource rest_;
  std::uint64_t start_;
  std::uint64_t end_;
  std::uint64_t position_;
};

class CompressedStream final : public SplitStream {
 public:
  CompressedStream(const RandomAccessSource& file, const Codec& codec)
      : stored_(file, 0, file.size()), text_(codec.decompress(stored_, std::string(file.name()))) {}

  std::size_t read(std::span<char> into) override { return text_->read(into); }

  [[nodiscard]] std::uint64_t start() const override { return 0; }
  [[nodiscard]] std::uint64_t end() const override { return unknown_end; }
  [[nodiscard]] std::uint64_t file_position() const override { return stored_.file_position(); }

 private:
  PlainStream stored_;
  std::unique_ptr<os::ByteSource> text_;
};

}  // namespace

bool is_splittable(std::string_view path) {
  const auto codec = codec_for_path(path, {});
  return !codec || codec->suffix() == ".bz2";
}

std::unique_ptr<SplitStream> plain_stream(const RandomAccessSource& file, std::uint64_t start,
                                          std::uint64_t end) {
  return std::make_unique<PlainStream>(file, start, end);
}

std::unique_ptr<SplitStream> compressed_stream(const RandomAccessSource& file, const Codec& codec) {
  // Hadoop accepts an empty .bz2 file, though not an empty file of any other format that has a header.
  if (file.size() == 0 && codec.suffix() == ".bz2") return plain_stream(file, 0, 0);
  return std::make_unique<CompressedStream>(file, codec);
}

}  // namespace faro::codec
