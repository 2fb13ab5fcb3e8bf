#include "record/library/key_normaliser.hpp"
#include "record/library/orders.hpp"

namespace faro::record {
namespace {

using Kind = AvroType::Kind;

/// A schema may refer to itself, so only this limits the recursion.
constexpr int most_depth = 64;

/// Reads one key. The form of each value is no prefix of another's, so fields can be joined and reversed.
class AvroKey {
 public:
  AvroKey(const std::vector<AvroType>& schema, KeyNormaliser& key) : schema_(schema), key_(key) {}

  /// An ignored value is read like any other, and its form is then dropped.
  void read(std::size_t index, int depth, bool is_ignored) {
    const AvroType& type = schema_[index];
    if (depth > most_depth || !key_.is_covered()) return key_.refuse();
    switch (type.kind) {
      case Kind::null:
        return;
      case Kind::boolean:
        return key_.put<std::uint8_t>(key_.take<std::uint8_t>() == 1 ? 1 : 0);
      case Kind::integer:
        return key_.put_number(take_long());
      case Kind::real4:
        return key_.put_real(std::bit_cast<float>(take_little_endian<std::uint32_t>()));
      case Kind::real8:
        return key_.put_real(std::bit_cast<double>(take_little_endian<std::uint64_t>()));
      case Kind::bytes:
        return key_.put_terminated(take_bytes());
      case Kind::fixed:
        return key_.put_last(key_.take(type.fixed_size));
      case Kind::array:
        return read_blocks(type, depth, is_ignored);
      case Kind::map:
        return is_ignored ? read_blocks(type, depth, is_ignored) : key_.refuse();
      case Kind::choice:
        return read_union(type, depth, is_ignored);
      case Kind::record:
        return read_record(type, depth, is_ignored);
    }
  }

 private:
  /// Seven bits to a byte, low ones first, with the sign in the lowest bit.
  std::int64_t take_long() {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = key_.take<std::uint8_t>();
      bits |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return static_cast<std::int64_t>(bits >> 1 ^ (0 - (bits & 1)));
    }
    key_.refuse();
    return 0;
  }

  template <class Bits>
  Bits take_little_endian() {
    Bits bits = 0;
    for (std::size_t i = 0; i < sizeof(Bits); ++i) bits |= Bits{key_.take<std::uint8_t>()} << (8 * i);
    return bits;
  }

  std::string_view take_bytes() { return key_.take(static_cast<std::size_t>(take_long())); }

  void read_blocks(const AvroType& type, int depth, bool is_ignored) {
    for (std::int64_t count = take_long(); count != 0 && key_.is_covered(); count = take_long()) {
      // A negative count is followed by the block's size in bytes.
      if (count < 0) take_long();
      const auto bits = static_cast<std::uint64_t>(count);
      const std::uint64_t elements = count < 0 ? 0 - bits : bits;
      // Nulls take no bytes, so a damaged count could otherwise ask for any amount of work.
      if (elements > key_.unread() + 1024) return key_.refuse();
      for (std::uint64_t i = 0; i < elements; ++i) {
        key_.put<std::uint8_t>(1);
        if (type.kind == Kind::map) take_bytes();
        read(type.parts.front().type, depth + 1, is_ignored);
      }
    }
    key_.put<std::uint8_t>(0);
  }

  void read_union(const AvroType& type, int depth, bool is_ignored) {
    const std::int64_t branch = take_long();
    if (branch < 0 || branch >= std::ssize(type.parts)) return key_.refuse();
    key_.put_number(branch);
    read(type.parts[static_cast<std::size_t>(branch)].type, depth + 1, is_ignored);
  }

  void read_record(const AvroType& type, int depth, bool is_ignored) {
    for (const AvroType::Part& field : type.parts) {
      const std::size_t start = key_.mark();
      const bool ignores_field = field.direction == AvroType::Direction::ignored;
      read(field.type, depth + 1, is_ignored || ignores_field);
      if (ignores_field) key_.drop_since(start);
      if (field.direction == AvroType::Direction::descending) key_.reverse_since(start);
    }
  }

  const std::vector<AvroType>& schema_;
  KeyNormaliser& key_;
};

}  // namespace

std::shared_ptr<const KeyOrder> avro_order(std::vector<AvroType> schema) {
  return normalised_order(
      [schema = std::move(schema)](KeyNormaliser& key) { AvroKey(schema, key).read(0, 0, false); });
}

}  // namespace faro::record
