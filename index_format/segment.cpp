#include "index_format/segment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "codec/crc32.hpp"
#include "conf/class_name.hpp"
#include "faro/detail/big_endian.hpp"
#include "index_format/spill_cipher.hpp"
#include "os/error.hpp"

namespace faro::index_format {
namespace {

constexpr std::uint64_t end_marker_size = 2;
// The bytes of a larger read would leave the CPU cache before their CRC is computed.
constexpr std::size_t largest_read = std::size_t{512} << 10;

[[noreturn]] void refuse(std::string_view what, const SegmentFormat& format) {
  throw os::CorruptData(
      fmt::format("{}\n  The data is damaged, or was written with another codec or spill key. In force: {}\n"
                  "  (mapreduce.map.output.compress, mapreduce.map.output.compress.codec, "
                  "mapreduce.job.encrypted-intermediate-data).",
                  what, format.describe()));
}

/// Gives the decrypted bytes between the cipher's header and the checksum. The checksum is verified before
/// the last byte is returned.
class CheckedSource final : public os::ByteSource {
 public:
  CheckedSource(os::ByteSource& stored, const IndexRecord& lengths, SegmentFormat format, std::string name)
      : stored_(stored), format_(std::move(format)), name_(std::move(name)) {
    const std::uint64_t header = format_.header_size();
    const bool possible =
        lengths.raw_length >= header + end_marker_size &&
        lengths.part_length > header + segment_checksum_size &&
        (format_.codec || lengths.part_length - segment_checksum_size == lengths.raw_length);
    if (!possible) {
      fail(fmt::format("{} raw bytes cannot be stored in {} bytes in this format", lengths.raw_length,
                       lengths.part_length));
    }
    left_ = lengths.part_length - header - segment_checksum_size;
  }

  std::size_t read(std::span<char> into) override {
    if (left_ == 0) return 0;
    reading_ = true;
    if (format_.header_size() != 0 && !cipher_) {
      std::array<char, SpillCipher::header_size> header{};
      take_all(header);
      cipher_.emplace(format_.spill_key, std::string_view(header.data(), header.size()));
    }
    const std::size_t got = take(into.first(std::min<std::uint64_t>({into.size(), left_, largest_read})));
    crc_ = codec::crc32({into.data(), got}, crc_);
    if (got == left_) check();
    left_ -= got;
    reading_ = false;
    return got;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    refuse(fmt::format("{}: {}", os::printable(name_), cause), format_);
  }
  /// Whether the last read() threw.
  [[nodiscard]] bool failed() const { return reading_; }
  [[nodiscard]] const SegmentFormat& format() const { return format_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::size_t take(std::span<char> into) {
    const std::size_t got = stored_.read(into);
    if (got == 0) fail("the segment is cut short");
    if (cipher_) cipher_->apply(into.first(got));
    return got;
  }

  void take_all(std::span<char> into) {
    while (!into.empty()) into = into.subspan(take(into));
  }

  void check() {
    std::array<char, segment_checksum_size> stored{};
    take_all(stored);
    if (os::load_big_endian<std::uint32_t>(stored.data()) != crc_)
      fail("the segment does not match its checksum");
  }

  os::ByteSource& stored_;
  SegmentFormat format_;
  std::string name_;
  std::optional<SpillCipher> cipher_;
  std::uint64_t left_ = 0;
  std::uint32_t crc_ = 0;
  bool reading_ = false;
};

/// Decompresses a segment, and checks that it has exactly the stated raw length.
class DecodedSource final : public os::ByteSource {
 public:
  DecodedSource(os::ByteSource& stored, const IndexRecord& lengths, const SegmentFormat& format,
                std::string name)
      : checked_(stored, lengths, format, std::move(name)),
        decoded_(format.codec->decompress(checked_, checked_.name())),
        left_(lengths.raw_length - format.header_size()) {}

  std::size_t read(std::span<char> into) override {
    if (left_ == 0) return 0;
    const std::size_t got = decode(into.first(std::min<std::uint64_t>(into.size(), left_)));
    if (got == 0)
      checked_.fail(fmt::format("the segment decodes to {} bytes less than its raw length", left_));
    if (got == left_) {
      // A codec reads all of its input before it ends, so this also checks the CRC.
      std::array<char, 1> extra{};
      if (decode(extra) != 0) checked_.fail("the segment decodes to more than its raw length");
    }
    left_ -= got;
    return got;
  }

 private:
  std::size_t decode(std::span<char> into) {
    try {
      return decoded_->read(into);
    } catch (const os::CorruptData& error) {
      if (checked_.failed()) throw;
      refuse(error.what(), checked_.format());
    }
  }

  CheckedSource checked_;
  std::unique_ptr<os::ByteSource> decoded_;
  std::uint64_t left_;
};

}  // namespace

std::string SegmentFormat::describe() const {
  return fmt::format("{}, {}",
                     codec ? fmt::format("codec {}", conf::simple_name(codec->class_name())) : "no codec",
                     spill_key.empty() ? "not encrypted" : "encrypted");
}

std::unique_ptr<os::ByteSource> open_segment(os::ByteSource& stored, const IndexRecord& lengths,
                                             const SegmentFormat& format, std::string name) {
  if (format.codec) return std::make_unique<DecodedSource>(stored, lengths, format, std::move(name));
  return std::make_unique<CheckedSource>(stored, lengths, format, std::move(name));
}

std::optional<std::string_view> raw_bytes_within(std::string_view stored, const IndexRecord& lengths,
                                                 const SegmentFormat& format) {
  if (format.codec || format.header_size() != 0) return std::nullopt;
  if (stored.size() < end_marker_size + segment_checksum_size) return std::nullopt;
  const std::string_view raw = stored.substr(0, stored.size() - segment_checksum_size);
  const auto crc = os::load_big_endian<std::uint32_t>(stored.substr(raw.size()).data());
  return raw.size() == lengths.raw_length && crc == codec::crc32(raw) ? std::optional(raw) : std::nullopt;
}

}  // namespace faro::index_format
