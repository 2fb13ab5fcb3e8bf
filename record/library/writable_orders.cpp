#include <algorithm>
#include <array>

#include "record/library/key_normaliser.hpp"
#include "record/library/orders.hpp"

namespace faro::record {
namespace {

/// All the bytes after a header of fixed size.
template <std::size_t header>
void bytes_after(KeyNormaliser& key) {
  key.take(header);
  key.put_last(key.take_rest());
}

template <class Integer>
void fixed_integer(KeyNormaliser& key) {
  key.put(key.take<Integer>());
}

/// Hive's CHAR is a Text whose trailing spaces do not count.
void hive_char(KeyNormaliser& key) {
  const std::string_view text = key.take(static_cast<std::size_t>(key.take_vint()));
  key.put_last(text.substr(0, text.find_last_not_of(' ') + 1));
}

/// Seconds, and then nanoseconds.
void hive_interval(KeyNormaliser& key) {
  key.put_number(key.take_vint());
  key.put_number(key.take_vint());
}

/// The low 31 bits of the seconds come first. If the bit above them is set, a vint follows with the nine
/// digits of the nanoseconds in reverse. If that is negative, it is their complement, and another vint has
/// the high bits of the seconds.
void hive_timestamp(KeyNormaliser& key) {
  const auto first = key.take<std::int32_t>();
  std::int64_t seconds = first & std::numeric_limits<std::int32_t>::max();
  std::int64_t digits = first < 0 ? key.take_vint() : 0;
  if (digits < 0) {
    digits = ~digits;
    seconds |= key.take_vint() << 31;
  }
  std::int64_t nanoseconds = 0;
  for (int i = 0; i < 9; ++i, digits /= 10) nanoseconds = nanoseconds * 10 + digits % 10;
  key.put_number(seconds);
  key.put_number(nanoseconds);
}

/// A scale, and the unscaled value in two's complement. The form is the sign, the position of the first
/// digit, and the digits without their trailing zeros.
void hive_decimal(KeyNormaliser& key) {
  __extension__ using Wide = unsigned __int128;
  const auto scale = static_cast<std::int32_t>(key.take_vint());
  const std::string_view bytes = key.take(static_cast<std::size_t>(key.take_vint()));
  if (bytes.empty() || bytes.size() > sizeof(Wide)) return key.refuse();
  const bool is_negative = static_cast<std::int8_t>(bytes.front()) < 0;
  Wide value = is_negative ? ~Wide{0} : 0;
  for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
  if (value == 0) return key.put<std::int8_t>(0);
  key.put<std::int8_t>(is_negative ? -1 : 1);

  std::array<char, 39> room{};
  std::size_t first = room.size();
  for (value = is_negative ? -value : value; value != 0; value /= 10)
    room.at(--first) = static_cast<char>('0' + value % 10);
  const std::string_view digits(room.data() + first, room.size() - first);
  const std::size_t start = key.mark();
  key.put_number(std::ssize(digits) - scale);
  key.put_terminated(digits.substr(0, digits.find_last_not_of('0') + 1));
  if (is_negative) key.reverse_since(start);
}

struct NamedOrder {
  std::string_view name;
  void (*read)(KeyNormaliser&);
};

constexpr std::array<NamedOrder, 9> named_orders{{{"stored", bytes_after<0>},
                                                  {"after-short", bytes_after<2>},
                                                  {"after-int", bytes_after<4>},
                                                  {"byte", fixed_integer<std::int8_t>},
                                                  {"short", fixed_integer<std::int16_t>},
                                                  {"hive-char", hive_char},
                                                  {"hive-interval", hive_interval},
                                                  {"hive-timestamp", hive_timestamp},
                                                  {"hive-decimal", hive_decimal}}};

}  // namespace

std::shared_ptr<const KeyOrder> writable_order(std::string_view name) {
  const auto* const found = std::ranges::find(named_orders, name, &NamedOrder::name);
  return found == named_orders.end() ? nullptr : normalised_order(found->read);
}

}  // namespace faro::record
