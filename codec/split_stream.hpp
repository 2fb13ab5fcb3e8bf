#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "codec/codec.hpp"
#include "faro/formats.hpp"
#include "os/byte_source.hpp"

namespace faro::codec {

/// A file's text, decompressed, from where a split begins to the end of the file: the split's last record may
/// end anywhere after it. Offsets are the ones that Hadoop reports as keys.
class SplitStream : public os::ByteSource {
 public:
  static constexpr std::uint64_t unknown_end = std::numeric_limits<std::uint64_t>::max();

  /// The offset of the first byte.
  [[nodiscard]] virtual std::uint64_t start() const = 0;
  /// The offset at which the next split takes over. It may be unknown until a byte past it has been read.
  [[nodiscard]] virtual std::uint64_t end() const = 0;
  /// How far the stored file has been read.
  [[nodiscard]] virtual std::uint64_t file_position() const = 0;
};

/// Whether a file can be read from the middle: its suffix names no codec, or bzip2.
bool is_splittable(std::string_view path);

/// Bytes `start` to `end` of a file that is not compressed. `file` must outlive the stream, here and below.
std::unique_ptr<SplitStream> plain_stream(const RandomAccessSource& file, std::uint64_t start,
                                          std::uint64_t end);

/// Decompresses a whole file.
std::unique_ptr<SplitStream> compressed_stream(const RandomAccessSource& file, const Codec& codec);

/// The blocks of a bzip2 file whose marks begin in bytes `start` to `end`.
std::unique_ptr<SplitStream> bzip2_stream(const RandomAccessSource& file, std::uint64_t start,
                                          std::uint64_t end);

}  // namespace faro::codec
