#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "codec/codec.hpp"
#include "index_format/spill_record.hpp"
#include "os/byte_source.hpp"

/// The layers between an IFile's records and its stored bytes: compression, checksum and encryption.
namespace faro::index_format {

inline constexpr std::uint64_t segment_checksum_size = 4;

/// How a job stores its segments. The files themselves do not record this.
struct SegmentFormat {
  /// Null for none.
  std::shared_ptr<const codec::Codec> codec = {};
  /// The AES key. Empty for no encryption.
  std::string spill_key = {};

  /// The bytes in front of an encrypted segment, which both index lengths count.
  [[nodiscard]] std::uint64_t header_size() const { return spill_key.empty() ? 0 : 24; }
  /// As in "codec SnappyCodec, not encrypted".
  [[nodiscard]] std::string describe() const;
};

/// Opens one segment, and gives its raw bytes: the records and the end marker. It reads exactly the next
/// `part_length` bytes of `stored`. An encrypted segment holds its own file offset, so it may have been
/// copied anywhere.
///
/// The CRC and both lengths are checked before the last raw byte is returned. Damage throws CorruptData, with
/// `name`, the likely causes and the format in force. Errors of `stored` pass through unchanged. Without a
/// codec, bytes are read straight into the caller's buffer.
std::unique_ptr<os::ByteSource> open_segment(os::ByteSource& stored, const IndexRecord& lengths,
                                             const SegmentFormat& format, std::string name);

/// The raw bytes within a whole `stored` segment, with no copy. Nothing if the format has a codec or a
/// cipher, or if the CRC or a length is wrong. open_segment() can then read it, or tell what is wrong.
std::optional<std::string_view> raw_bytes_within(std::string_view stored, const IndexRecord& lengths,
                                                 const SegmentFormat& format);

}  // namespace faro::index_format
