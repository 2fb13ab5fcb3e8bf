#include <algorithm>
#include <array>
#include <optional>

#include "record/library/key_normaliser.hpp"
#include "record/library/orders.hpp"

// A Pig key is a flag that says whether it is null, its value unless it is, and one byte: the index of the
// input that it came from.

namespace faro::record {
namespace {

/// The byte in front of each value of a tuple.
enum class Tag : std::uint8_t {
  is_true = 0,
  is_false = 1,
  byte = 2,
  int4 = 3,
  int_zero = 4,
  int_one = 5,
  int2 = 6,
  int1 = 7,
  long8 = 8,
  real4 = 9,
  real8 = 10,
  bytes4 = 11,
  bytes2 = 12,
  bytes1 = 13,
  text4 = 14,
  text2 = 15,
  tuple4 = 19,
  tuple2 = 20,
  tuple1 = 21,
  null = 27,
  long1 = 31,
  long2 = 32,
  long4 = 33,
  long_zero = 34,
  long_one = 35,
  tuple_of_none = 36,
  tuple_of_nine = 45,
  datetime = 48,
};

/// Values of different types sort in this order.
enum class Rank : std::uint8_t {
  null,
  boolean,
  byte,
  int4,
  long8,
  real4,
  real8,
  datetime,
  bytes,
  text,
  tuple
};

constexpr int most_depth = 64;
/// Set in the index if several queries share the job. The other bits then number the query.
constexpr std::uint8_t multi_query_bit = 0x80;

struct Directions {
  PigDirections main;
  PigDirections secondary;
};

/// Reads one key, for one of Pig's comparators. The form of each value is no prefix of another's.
class PigKey {
 public:
  PigKey(KeyNormaliser& key, const Directions& directions) : key_(key), directions_(directions) {}

  void boolean() {
    nullable([&] { key_.put(key_.take<std::int8_t>()); });
  }
  void int4() {
    nullable([&] { key_.put_number(key_.take<std::int32_t>()); });
  }
  /// A datetime starts with its milliseconds, and its time zone does not count.
  void long8() {
    nullable([&] { key_.put_number(key_.take<std::int64_t>()); });
  }
  void real4() {
    nullable([&] { key_.put_real(std::bit_cast<float>(key_.take<std::int32_t>())); });
  }
  void text() {
    nullable([&] { key_.put_terminated(key_.take(static_cast<std::size_t>(key_.take_vint()))); });
  }

  /// Pig compares these with < and ==, so the two zeros are equal, and a NaN has no place.
  void real8() {
    nullable([&] {
      const auto value = std::bit_cast<double>(key_.take<std::int64_t>());
      if (std::isnan(value)) key_.refuse();
      key_.put_real(value == 0 ? 0.0 : value);
    });
  }

  /// A tuple of one value of any type. If that is a bytearray, Pig compares the index as its last byte.
  void bytes() {
    nullable([&] {
      if (!directions_.secondary.empty() || tuple_size(take_tag()) != 1) return key_.refuse();
      const Tag tag = take_tag();
      if (!bytes_size(tag)) return value(tag, {}, 0);
      put(Rank::bytes);
      key_.put_terminated(key_.take_rest());
    });
  }

  void tuple() {
    const bool is_reversed = directions_.main.size() == 1 && !directions_.main.front();
    const bool is_null = key_.take<std::uint8_t>() != 0;
    key_.put<std::uint8_t>(is_null == is_reversed ? 1 : 0);
    if (!is_null) return outer_tuple();
    const auto index = key_.take<std::int8_t>();
    key_.put(is_reversed ? static_cast<std::int8_t>(~index) : index);
  }

  /// Keys with a null in them are kept apart by their input, so that a join does not match them.
  void secondary() {
    const std::size_t start = key_.mark();
    key_.put<std::uint8_t>(0);  // The query's number, which is read last.
    has_null_ = key_.take<std::uint8_t>() != 0;
    key_.put<std::uint8_t>(has_null_ ? 0 : 1);
    if (!has_null_) outer_tuple();
    const auto index = key_.take<std::uint8_t>();
    const auto number = static_cast<std::uint8_t>(index & ~multi_query_bit);
    if (has_null_) key_.put(number);
    if ((index & multi_query_bit) != 0) key_.put_at(start, number);
  }

 private:
  Tag take_tag() { return static_cast<Tag>(key_.take<std::uint8_t>()); }
  void put(Rank rank) { key_.put(static_cast<std::uint8_t>(rank)); }

  /// Nulls come first, by their index. A descending order reverses all of that.
  void nullable(auto read_value) {
    const std::size_t start = key_.mark();
    const bool is_null = key_.take<std::uint8_t>() != 0;
    key_.put<std::uint8_t>(is_null ? 0 : 1);
    is_null ? key_.put(key_.take<std::int8_t>()) : read_value();
    if (!directions_.main.front()) key_.reverse_since(start);
  }

  std::optional<std::size_t> tuple_size(Tag tag) {
    if (tag >= Tag::tuple_of_none && tag <= Tag::tuple_of_nine)
      return static_cast<std::size_t>(tag) - static_cast<std::size_t>(Tag::tuple_of_none);
    if (tag == Tag::tuple1) return key_.take<std::uint8_t>();
    if (tag == Tag::tuple2) return key_.take<std::uint16_t>();
    return tag == Tag::tuple4 ? std::optional<std::size_t>(key_.take<std::uint32_t>()) : std::nullopt;
  }

  std::optional<std::size_t> bytes_size(Tag tag) {
    if (tag == Tag::bytes1) return key_.take<std::uint8_t>();
    if (tag == Tag::bytes2) return key_.take<std::uint16_t>();
    return tag == Tag::bytes4 ? std::optional<std::size_t>(key_.take<std::uint32_t>()) : std::nullopt;
  }

  /// A shorter tuple comes first, whatever the directions.
  void outer_tuple() {
    const std::optional<std::size_t> size = tuple_size(take_tag());
    if (!size) return key_.refuse();
    key_.put_number(static_cast<std::int64_t>(*size));
    if (directions_.secondary.empty()) return fields(*size, directions_.main, 0);
    if (size != 2) return key_.refuse();
    value(take_tag(), directions_.main, 0);
    value(take_tag(), directions_.secondary, 0);
  }

  void fields(std::size_t count, const PigDirections& directions, int depth) {
    if (depth > most_depth || (directions.size() > 1 && count > directions.size())) return key_.refuse();
    for (std::size_t i = 0; i < count && key_.is_covered(); ++i) {
      const std::size_t start = key_.mark();
      value(take_tag(), {}, depth);
      if (!directions.empty() && !directions[directions.size() > 1 ? i : 0]) key_.reverse_since(start);
    }
  }

  /// One direction applies to the whole value, but for a tuple's size. Several apply to a tuple's fields.
  void value(Tag tag, const PigDirections& directions, int depth) {
    const std::size_t start = key_.mark();
    const std::optional<std::size_t> size = tuple_size(tag);
    size ? put(Rank::tuple) : scalar(tag);
    if (directions.size() == 1 && !directions.front()) key_.reverse_since(start);
    if (tag == Tag::null && depth == 0) has_null_ = true;
    if (!size) return;
    key_.put_number(static_cast<std::int64_t>(*size));
    fields(*size, directions, depth + 1);
  }

  /// Bags, maps, big numbers and the job's own classes are not covered.
  void scalar(Tag tag) {
    if (const std::optional<std::size_t> size = bytes_size(tag)) {
      put(Rank::bytes);
      return key_.put_terminated(key_.take(*size));
    }
    switch (tag) {
      case Tag::null:
        return put(Rank::null);
      case Tag::is_false:
        return number(Rank::boolean, 0);
      case Tag::is_true:
        return number(Rank::boolean, 1);
      case Tag::byte:
        return number(Rank::byte, key_.take<std::int8_t>());
      case Tag::int_zero:
        return number(Rank::int4, 0);
      case Tag::int_one:
        return number(Rank::int4, 1);
      case Tag::int1:
        return number(Rank::int4, key_.take<std::int8_t>());
      case Tag::int2:
        return number(Rank::int4, key_.take<std::int16_t>());
      case Tag::int4:
        return number(Rank::int4, key_.take<std::int32_t>());
      case Tag::long_zero:
        return number(Rank::long8, 0);
      case Tag::long_one:
        return number(Rank::long8, 1);
      case Tag::long1:
        return number(Rank::long8, key_.take<std::int8_t>());
      case Tag::long2:
        return number(Rank::long8, key_.take<std::int16_t>());
      case Tag::long4:
        return number(Rank::long8, key_.take<std::int32_t>());
      case Tag::long8:
        return number(Rank::long8, key_.take<std::int64_t>());
      case Tag::text2:
        return string(key_.take<std::uint16_t>());
      case Tag::text4:
        return string(key_.take<std::uint32_t>());
      case Tag::real4:
        put(Rank::real4);
        return key_.put_real(std::bit_cast<float>(key_.take<std::int32_t>()));
      case Tag::real8:
        put(Rank::real8);
        return key_.put_real(std::bit_cast<double>(key_.take<std::int64_t>()));
      case Tag::datetime:
        number(Rank::datetime, key_.take<std::int64_t>());
        key_.take<std::int16_t>();  // The time zone.
        return;
      default:
        return key_.refuse();
    }
  }

  void number(Rank rank, std::int64_t number) {
    put(rank);
    key_.put_number(number);
  }

  /// Java compares strings as UTF-16, in which U+E000 to U+FFFF come after all higher characters. In UTF-8,
  /// those start with EE or EF, and no character starts with a byte above F4.
  void string(std::size_t size) {
    put(Rank::text);
    const std::size_t start = key_.mark();
    key_.put_terminated(key_.take(size));
    key_.change_since(start, [](std::uint8_t byte) { return (byte | 1) == 0xef ? byte + 0x10 : byte; });
  }

  KeyNormaliser& key_;
  const Directions& directions_;
  bool has_null_ = false;
};

struct NamedReader {
  std::string_view kind;
  void (PigKey::*read)();
};

constexpr std::array<NamedReader, 10> readers{{{"Boolean", &PigKey::boolean},
                                               {"Int", &PigKey::int4},
                                               {"Long", &PigKey::long8},
                                               {"Float", &PigKey::real4},
                                               {"Double", &PigKey::real8},
                                               {"DateTime", &PigKey::long8},
                                               {"Text", &PigKey::text},
                                               {"Bytes", &PigKey::bytes},
                                               {"Tuple", &PigKey::tuple},
                                               {"SecondaryKey", &PigKey::secondary}}};

}  // namespace

std::shared_ptr<const KeyOrder> pig_order(std::string_view kind, PigDirections main,
                                          PigDirections secondary) {
  const auto* const found = std::ranges::find(readers, kind, &NamedReader::kind);
  if (found == readers.end()) return nullptr;
  if (main.empty()) main = {true};
  return normalised_order(
      [read = found->read, directions = Directions{std::move(main), std::move(secondary)}](
          KeyNormaliser& key) { (PigKey(key, directions).*read)(); });
}

}  // namespace faro::record
