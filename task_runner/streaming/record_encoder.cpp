#include "task_runner/streaming/record_encoder.hpp"

#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/releasing_copy.hpp"
#include "record/java/text.hpp"
#include "record/map_writable.hpp"
#include "record/other_writables.hpp"
#include "record/typed_bytes.hpp"

namespace faro::task_runner {
namespace {

using namespace index_format;  // NOLINT(google-build-using-namespace)

constexpr std::size_t length_size = sizeof(std::int32_t);

bool holds_bytes(const WritableType& type) {
  return &type == &record::bytes_type || &type == &record::typed_bytes_type;
}

void append_with_length(std::string_view bytes, std::string& out) {
  os::append_big_endian(out, static_cast<std::int32_t>(bytes.size()));
  out += bytes;
}

void append_text(const WritableType& type, std::string_view field, std::string& out) {
  if (&type == &record::text_type) {
    out += record::text_payload(field);
  } else if (holds_bytes(type)) {
    out += field.substr(length_size);
  } else {
    record::append_java_text(type, field, out);
  }
}

void append_raw(const WritableType& type, std::string_view field, std::string& out) {
  append_with_length(holds_bytes(type) ? field.substr(length_size) : field, out);
}

/// The typed bytes code of a type whose serialised bytes can follow that code unchanged.
std::optional<record::TypeCode> plain_code(const WritableType& type) {
  if (&type == &record::bytes_type) return record::TypeCode::bytes;
  if (&type == &record::byte_type) return record::TypeCode::byte;
  if (&type == &record::boolean_type) return record::TypeCode::boolean;
  if (&type == &record::int_type) return record::TypeCode::int32;
  if (&type == &record::long_type) return record::TypeCode::int64;
  if (&type == &record::float_type) return record::TypeCode::float32;
  if (&type == &record::double_type) return record::TypeCode::float64;
  return std::nullopt;
}

void append_typed(const WritableType& type, std::string_view field, std::string& out) {
  const auto begin = [&](record::TypeCode code) -> std::string& { return out += static_cast<char>(code); };
  const char* number = field.data();
  if (&type == &record::typed_bytes_type) {
    out += field.substr(length_size);
  } else if (const auto code = plain_code(type)) {
    begin(*code) += field;
  } else if (&type == &record::text_type) {
    append_with_length(record::with_valid_utf8(record::text_payload(field)), begin(record::TypeCode::string));
  } else if (&type == &record::vint_type) {
    os::append_big_endian(begin(record::TypeCode::int32),
                          static_cast<std::int32_t>(record::read_whole_vint(number)));
  } else if (&type == &record::vlong_type) {
    os::append_big_endian(begin(record::TypeCode::int64), record::read_whole_vint(number));
  } else if (&type == &record::map_type || &type == &record::sorted_map_type) {
    const std::vector<record::MapEntry> entries = record::map_entries(type, field);
    os::append_big_endian(begin(record::TypeCode::map), static_cast<std::int32_t>(entries.size()));
    for (const auto& [key, value] : entries) {
      append_typed(*key.type, key.bytes, out);
      append_typed(*value.type, value.bytes, out);
    }
  } else {
    std::string named;
    append_with_length(type.class_name, named);
    append_with_length(named.append(field), begin(record::TypeCode::writable));
  }
}

}  // namespace

RecordEncoder::RecordEncoder(EncoderOptions options, RecordTypes types)
    : options_(std::move(options)),
      types_(types),
      sends_key_(options_.protocol != Protocol::text || !options_.ignores_key),
      sends_value_(options_.protocol != Protocol::key_only_text) {
  if (!sends_key_ || !sends_value_) options_.separator.clear();
}

void RecordEncoder::encode(std::span<const Record> records, ByteQueue& out) {
  encode_in_parts(records, out);
  while (add_part(out)) continue;
}

bool RecordEncoder::add_part(ByteQueue& out) {
  constexpr std::size_t part_size = std::size_t{128} << 10;
  if (pieces_.empty()) return false;
  const std::string_view part = pieces_.front().substr(0, part_size);
  out.append(part);
  pieces_.front().remove_prefix(part.size());
  if (pieces_.front().empty()) pieces_.pop_front();
  if (pieces_.empty()) std::string().swap(encoded_);
  return true;
}

void RecordEncoder::encode_in_parts(std::span<const Record> records, ByteQueue& out) {
  const bool is_text = options_.protocol == Protocol::text || options_.protocol == Protocol::key_only_text;
  if (is_text && (!sends_key_ || types_.key == &record::text_type) &&
      (!sends_value_ || types_.value == &record::text_type)) {
    encode_texts(records, out);
    return;
  }
  encoded_.clear();
  for (const Record& record : records) encode_any(record);
  encoded_.size() > os::large_data_size ? pieces_.push_back(encoded_) : out.append(encoded_);
}

/// The fast path for Text sent as text, as in nearly every job: one test for room for the whole batch, and no
/// conversion.
void RecordEncoder::encode_texts(std::span<const Record> records, ByteQueue& out) {
  const std::string_view separator = options_.separator;
  const bool sends_key = sends_key_;
  const bool sends_value = sends_value_;
  std::size_t most = 0;
  for (const Record& record : records) most += record.key.size() + record.value.size() + separator.size() + 1;
  if (most > os::large_data_size) [[unlikely]] {
    for (const Record& record : records) {
      pieces_.insert(pieces_.end(), {sends_key ? record::text_payload(record.key) : "", separator,
                                     sends_value ? record::text_payload(record.value) : "", "\n"});
    }
    return;
  }

  char* const start = out.room(most).data();
  char* at = start;
  for (Record record : records) {
    if (sends_key) at = record::copy_bytes(at, record::text_payload(record.key));
    for (const char byte : separator) *at++ = byte;
    if (sends_value) at = record::copy_bytes(at, record::text_payload(record.value));
    *at++ = '\n';
  }
  out.added(static_cast<std::size_t>(at - start));
}

void RecordEncoder::encode_any(const Record& record) {
  if (options_.protocol == Protocol::raw_bytes || options_.protocol == Protocol::typed_bytes) {
    const auto append = options_.protocol == Protocol::raw_bytes ? append_raw : append_typed;
    append(*types_.key, record.key, encoded_);
    append(*types_.value, record.value, encoded_);
    return;
  }
  if (sends_key_) append_text(*types_.key, record.key, encoded_);
  encoded_ += options_.separator;
  if (sends_value_) append_text(*types_.value, record.value, encoded_);
  encoded_ += '\n';
}

}  // namespace faro::task_runner
