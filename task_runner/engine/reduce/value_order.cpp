#include "task_runner/engine/reduce/value_order.hpp"

#include <array>

#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"

namespace faro::task_runner {

ValueOrder::ValueOrder(RecordTypes types, bool by_text)
    : types_(types), form_(by_text ? Form::printed : Form::serialised) {
  if (types.value == &record::text_type) form_ = Form::text;
  // A command gets both of these as their bytes, whatever the protocol.
  if (types.value == &record::bytes_type || types.value == &record::typed_bytes_type)
    form_ = Form::counted_bytes;
}

int ValueOrder::compare(const Record& left, const Record& right) const {
  if (left.key != right.key) {
    if (const int order = types_.key->order->compare(left.key, right.key); order != 0) return order;
  }
  return bytes_of(left.value, left_room_).compare(bytes_of(right.value, right_room_));
}

std::uint64_t ValueOrder::prefix(std::string_view value) const {
  std::array<char, sizeof(std::uint64_t)> first{};
  bytes_of(value, left_room_).copy(first.data(), first.size());
  return os::load_big_endian<std::uint64_t>(first.data());
}

std::string_view ValueOrder::bytes_of(std::string_view value, std::string& room) const {
  if (form_ == Form::text) return record::text_payload(value);
  if (form_ == Form::counted_bytes) return value.substr(sizeof(std::int32_t));
  if (form_ == Form::serialised) return value;
  room.clear();
  types_.value->append_text(value, room);
  return room;
}

}  // namespace faro::task_runner
