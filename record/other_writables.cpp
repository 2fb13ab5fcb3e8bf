#include "record/other_writables.hpp"

#include <fmt/core.h>

#include <utility>

#include "faro/detail/big_endian.hpp"
#include "os/hex.hpp"
#include "record/java/hash.hpp"
#include "record/java/text.hpp"
#include "record/map_writable.hpp"
#include "record/number_order.hpp"

namespace faro::record {
namespace {

constexpr std::size_t md5_size = 16;
constexpr std::size_t utf8_length_size = 2;

/// Signed and big-endian, for one byte or two.
std::int32_t small_number(std::string_view bytes) {
  const std::int32_t high =
      static_cast<std::int8_t>(bytes.front());  // NOLINT(*-signed-char-misuse,cert-str34-c)
  return bytes.size() == 1 ? high : high * 256 + static_cast<std::uint8_t>(bytes.back());
}

const NumberOrder<small_number> small_number_order;

template <std::size_t size>
constexpr WritableType small_number_type(std::string_view class_name) {
  return {.class_name = class_name,
          .is_whole = [](std::string_view bytes) { return bytes.size() == size; },
          .hash = small_number,
          .append_text = [](std::string_view bytes,
                            std::string& out) { out += std::to_string(small_number(bytes)); },
          .order = &small_number_order};
}

/// The order of the bytes after the first `skipped`.
template <std::size_t skipped>
class TailOrder final : public KeyOrder {
 public:
  [[nodiscard]] int compare(std::string_view left, std::string_view right) const override {
    return left.substr(skipped).compare(right.substr(skipped));
  }
  [[nodiscard]] Form form() const override { return Form::normalised; }
  bool normalise(std::string_view key, std::string& out) const override {
    out += key.substr(skipped);
    return true;
  }
};

const TailOrder<0> stored_order;
const TailOrder<utf8_length_size> utf8_order;

/// Java's modified UTF-8 has two bytes for a zero, and three for each half of a surrogate pair.
void append_modified_utf8(std::string_view serialised, std::string& out) {
  std::string text;
  for (std::string_view rest = serialised.substr(utf8_length_size); !rest.empty();) {
    const auto bits = [&](std::size_t at, unsigned mask) {
      return static_cast<std::uint8_t>(rest[at]) & mask;
    };
    const auto has_half = [&](std::size_t at, unsigned kind) {
      return rest[at] == '\xed' && bits(at + 1, 0xf0) == kind;
    };
    if (rest.starts_with("\xc0\x80")) {
      text += '\0';
      rest.remove_prefix(2);
    } else if (rest.size() >= 6 && has_half(0, 0xa0) && has_half(3, 0xb0)) {
      const std::uint32_t point =
          0x10000 + (bits(1, 0xf) << 16 | bits(2, 0x3f) << 10 | bits(4, 0xf) << 6 | bits(5, 0x3f));
      text += static_cast<char>(0xf0 | point >> 18);
      for (const int shift : {12, 6, 0}) text += static_cast<char>(0x80 | (point >> shift & 0x3f));
      rest.remove_prefix(6);
    } else {
      text += rest.front();
      rest.remove_prefix(1);
    }
  }
  out += with_valid_utf8(text);
}

/// As java.util.AbstractMap.hashCode().
std::uint32_t hash_of_entries(std::string_view serialised) {
  std::uint32_t sum = 0;
  for (const MapEntry& entry : map_entries(sorted_map_type, serialised))
    sum += static_cast<std::uint32_t>(entry.key.hash() ^ entry.value.hash());
  return sum;
}

void append_map_text(std::string_view serialised, std::string& out) {
  std::string_view separator;
  out += '{';
  for (const MapEntry& entry : map_entries(map_type, serialised)) {
    append_java_text(*entry.key.type, entry.key.bytes, out += std::exchange(separator, ", "));
    append_java_text(*entry.value.type, entry.value.bytes, out += '=');
  }
  out += '}';
}

}  // namespace

constinit const WritableType byte_type = small_number_type<1>("org.apache.hadoop.io.ByteWritable");
constinit const WritableType short_type = small_number_type<2>("org.apache.hadoop.io.ShortWritable");

constinit const WritableType md5_type{
    .class_name = "org.apache.hadoop.io.MD5Hash",
    .is_whole = [](std::string_view bytes) { return bytes.size() == md5_size; },
    .hash = [](std::string_view bytes) { return os::load_big_endian<std::int32_t>(bytes.data()); },
    .append_text = [](std::string_view bytes, std::string& out) { out += os::to_hex(bytes); },
    .order = &stored_order};

constinit const WritableType utf8_type{
    .class_name = "org.apache.hadoop.io.UTF8",
    .is_whole =
        [](std::string_view bytes) {
          return bytes.size() >= utf8_length_size &&
                 static_cast<std::uint16_t>(small_number(bytes.substr(0, utf8_length_size))) ==
                     bytes.size() - utf8_length_size;
        },
    .hash =
        [](std::string_view bytes) {
          return static_cast<std::int32_t>(hash_bytes(1, bytes.substr(utf8_length_size)));
        },
    .append_text = append_modified_utf8,
    .order = &utf8_order};

constinit const WritableType map_type{
    .class_name = "org.apache.hadoop.io.MapWritable",
    .is_whole = [](std::string_view) { return true; },
    .hash = [](std::string_view bytes) { return static_cast<std::int32_t>(1 + hash_of_entries(bytes)); },
    .append_text = append_map_text,
    .order = &stored_order};

constinit const WritableType sorted_map_type{
    .class_name = "org.apache.hadoop.io.SortedMapWritable",
    .is_whole = [](std::string_view) { return true; },
    .hash = [](std::string_view bytes) { return static_cast<std::int32_t>(hash_of_entries(bytes)); },
    // The class has no toString() of its own, so Java prints its name and its hash.
    .append_text =
        [](std::string_view bytes, std::string& out) {
          out += fmt::format("{}@{:x}", sorted_map_type.class_name, hash_of_entries(bytes));
        },
    .order = &stored_order};

}  // namespace faro::record
