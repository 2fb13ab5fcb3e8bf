#include "yarn/relay/message.hpp"

#include <endian.h>

#include <charconv>

#include "os/error.hpp"

namespace faro::yarn {
namespace {

[[noreturn]] void reject(std::string_view fault) {
  throw os::CorruptData("a message between faro and Hadoop " + std::string(fault));
}

void read_exactly(os::ByteSource& bytes, std::span<char> into) {
  if (bytes.read_fully(into) != into.size()) reject("is cut short");
}

std::size_t read_length(os::ByteSource& bytes) {
  std::uint32_t length = 0;
  read_exactly(bytes, {reinterpret_cast<char*>(&length), sizeof length});
  if (be32toh(length) > Message::max_field_size) reject("is over the limit of 256 MiB");
  return be32toh(length);
}

void append_length(std::size_t size, std::string& out) {
  if (size > Message::max_field_size) reject("is over the limit of 256 MiB");
  const std::uint32_t length = htobe32(static_cast<std::uint32_t>(size));
  out.append(reinterpret_cast<const char*>(&length), sizeof length);
}

}  // namespace

Message Message::decode(os::ByteSource& bytes) {
  Message message;
  for (std::size_t left = read_length(bytes); left > 0; --left)
    read_exactly(bytes, message.fields_.emplace_back(read_length(bytes), '\0'));
  return message;
}

std::string Message::encode() const {
  std::string bytes;
  append_length(fields_.size(), bytes);
  for (const std::string& field : fields_) {
    append_length(field.size(), bytes);
    bytes += field;
  }
  return bytes;
}

void Message::add_one(const std::vector<std::string>& texts) {
  add_one(texts.size());
  fields_.insert(fields_.end(), texts.begin(), texts.end());
}

std::string Message::text() {
  if (!has_more()) reject("lacks a field");
  return std::move(fields_[next_++]);
}

std::int64_t Message::number() {
  const std::string field = text();
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc() || end != field.data() + field.size()) reject("lacks a number");
  return number;
}

std::uint64_t Message::size() {
  const std::int64_t size = number();
  if (size < 0) reject("has a negative size");
  return static_cast<std::uint64_t>(size);
}

std::vector<std::string> Message::texts() {
  std::vector<std::string> texts;
  for (std::uint64_t left = size(); left > 0; --left) texts.push_back(text());
  return texts;
}

}  // namespace faro::yarn
