#include "task_runner/streaming/record_decoder.hpp"

#include <fmt/core.h>

#include "faro/detail/big_endian.hpp"
#include "os/error.hpp"
#include "os/releasing_copy.hpp"
#include "task_runner/formats/line_ends.hpp"

namespace faro::task_runner {
namespace {

using namespace index_format;  // NOLINT(google-build-using-namespace)

constexpr std::size_t length_size = sizeof(std::int32_t);

bool is_binary(Protocol protocol) {
  return protocol == Protocol::raw_bytes || protocol == Protocol::typed_bytes;
}

char* write_with_length(char* out, std::string_view bytes) {
  return record::copy_bytes(os::store_big_endian(out, static_cast<std::int32_t>(bytes.size())), bytes);
}

/// Where the separator after the last key field starts.
inline std::size_t find_key_end(std::string_view line, const DecoderOptions& options) {
  const std::string_view separator = options.separator;
  const auto find = [&](std::size_t from) {
    return separator.size() == 1 ? line.find(separator.front(), from) : line.find(separator, from);
  };
  auto end = find(0);
  if (separator.empty()) return end;
  for (auto left = options.key_fields; left > 1 && end != std::string_view::npos; --left) {
    end = find(end + separator.size());
  }
  return end;
}

}  // namespace

std::size_t RecordDecoder::decode(std::string_view bytes) {
  return is_binary(options_.protocol) ? decode_fields(bytes) : decode_lines(bytes);
}

/// Moves a record to the sink, so that it is held only once. Each field is its prefix and then its payload.
void RecordDecoder::add_large(const Record& prefixes, const Record& payloads) {
  char* at =
      records_.add(prefixes.key.size() + payloads.key.size(), prefixes.value.size() + payloads.value.size());
  at = os::releasing_copy(record::copy_bytes(at, prefixes.key), payloads.key);
  os::releasing_copy(record::copy_bytes(at, prefixes.value), payloads.value);
  records_.flush_and_shrink();
}

void RecordDecoder::add_long_line(std::string_view line) {
  const auto length_of = [](std::string_view text) {
    std::string length;
    record::append_vint(length, std::ssize(text));
    return length;
  };
  if (options_.protocol == Protocol::key_only_text) return add_large({length_of(line), ""}, {line, ""});
  const auto end = find_key_end(line, options_);
  const auto key = line.substr(0, end);
  const auto value = end == std::string_view::npos ? "" : line.substr(end + options_.separator.size());
  add_large({length_of(key), length_of(value)}, {key, value});
}

[[gnu::always_inline]] inline void RecordDecoder::add_line(std::string_view line) {
  if (line.size() > os::large_data_size) [[unlikely]]
    return add_long_line(line);
  if (options_.protocol == Protocol::key_only_text) {
    record::write_text(records_.add(record::text_size(line), 0), line);
    return;
  }
  const auto end = find_key_end(line, options_);
  if (end == std::string_view::npos) return records_.add_texts(line, {});
  auto value = line.substr(end + options_.separator.size());
  if (options_.separator.size() != 1 || record::vint_size(std::ssize(line)) != 1)
    return records_.add_texts(line.substr(0, end), value);
  // A short line is copied in one piece, and the value's length replaces the separator.
  char* const key =
      record::write_vint(records_.add(1 + end, 1 + value.size()), static_cast<std::int64_t>(end));
  record::copy_bytes(key, line);
  key[end] = static_cast<char>(value.size());
}

void RecordDecoder::finish(std::string_view rest) {
  if (!rest.empty()) {
    if (is_binary(options_.protocol)) {
      throw BadOutput(fmt::format("its output ends {} bytes into a record", rest.size()));
    }
    add_line(rest);
  }
  records_.flush();
}

std::size_t RecordDecoder::decode_lines(std::string_view bytes) {
  std::array<std::uint32_t, 512> positions;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t start = 0;
  while (searched_ < bytes.size()) {
    const auto scan = find_line_ends(bytes.substr(searched_), positions);
    for (const std::uint32_t position : std::span{positions}.first(scan.found)) {
      const std::size_t end = searched_ + position;
      const bool is_return = bytes[end] == '\r';
      if (!after_return_ || is_return || end != start) add_line({bytes.data() + start, end - start});
      after_return_ = is_return;
      start = end + 1;
    }
    searched_ += scan.scanned;
  }
  searched_ -= start;
  if (searched_ > record::max_field_size) {
    throw BadOutput(
        fmt::format("a line of its output is over the limit of {} bytes", record::max_field_size));
  }
  return start;
}

std::size_t RecordDecoder::decode_fields(std::string_view bytes) {
  std::string_view rest = bytes;
  for (;;) {
    if (!key_size_) key_size_ = measure(rest);
    if (!key_size_) break;
    const auto key = rest.substr(0, *key_size_);
    const auto value_size = measure(rest.substr(key.size()));
    if (!value_size) break;
    const auto value = rest.substr(key.size(), *value_size);
    if (key.size() + value.size() > os::large_data_size) {
      const auto length_of = [&](std::string_view field) {
        std::string length;
        if (options_.protocol == Protocol::typed_bytes)
          os::append_big_endian(length, static_cast<std::int32_t>(field.size()));
        return length;
      };
      add_large({length_of(key), length_of(value)}, {key, value});
    } else if (options_.protocol == Protocol::raw_bytes) {
      records_.add({key, value});
    } else {
      char* const at = records_.add(length_size + key.size(), length_size + value.size());
      write_with_length(write_with_length(at, key), value);
    }
    rest.remove_prefix(key.size() + value.size());
    key_size_.reset();
  }
  return bytes.size() - rest.size();
}

std::optional<std::size_t> RecordDecoder::measure(std::string_view bytes) {
  try {
    if (options_.protocol == Protocol::typed_bytes) return scanner_.measure(bytes);
  } catch (const os::CorruptData& error) {
    throw BadOutput(error.what());
  }
  if (bytes.size() < length_size) return std::nullopt;
  const auto length = os::load_big_endian<std::int32_t>(bytes.data());
  if (length < 0) throw BadOutput(fmt::format("its raw bytes give a field the length {}", length));
  const auto size = length_size + static_cast<std::size_t>(length);
  return bytes.size() < size ? std::nullopt : std::optional{size};
}

}  // namespace faro::task_runner
