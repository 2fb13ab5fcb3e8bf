#include <algorithm>

#include "faro/detail/hadoop_types.hpp"
#include "record/key_fields.hpp"
#include "record/numeric_field.hpp"

namespace faro::record {
namespace {

int compare_bytes(const KeySlice& left, const KeySlice& right) {
  if (left.size >= 0 && right.size >= 0) return std::clamp(left.bytes().compare(right.bytes()), -1, 1);
  return static_cast<int>(left.size > right.size) - static_cast<int>(left.size < right.size);
}

/// Appends `text` escaped and terminated, so that the results sort as the texts do and none is a prefix of
/// another.
void append_terminated(std::string_view text, std::string& out) {
  constexpr char escape = 1;
  const auto needs_escape = [](char byte) { return static_cast<std::uint8_t>(byte) <= escape; };
  while (true) {
    const auto* const found = std::find_if(text.begin(), text.end(), needs_escape);
    out.append(text.data(), static_cast<std::size_t>(found - text.begin()));
    if (found == text.end()) break;
    out += escape;
    out += *found;
    text = {found + 1, text.end()};
  }
  out += '\0';
}

class KeyFieldOrder final : public KeyOrder {
 public:
  explicit KeyFieldOrder(KeyFields fields) : fields_(std::move(fields)), numbers_(fields_.ranges.size()) {}

  [[nodiscard]] int compare(std::string_view left, std::string_view right) const override {
    for (const KeyRange& range : fields_.ranges) {
      const int sign = range.reverse ? -1 : 1;
      const auto first = fields_.slice(text_payload(left), range);
      if (!first) return -sign;
      const auto second = fields_.slice(text_payload(right), range);
      if (!second) return sign;
      const int result = range.numeric ? compare_numeric(*first, *second) : compare_bytes(*first, *second);
      if (result != 0) return sign * result;
    }
    return 0;
  }

  [[nodiscard]] Form form() const override { return Form::normalised; }

  bool normalise(std::string_view key, std::string& out) const override {
    // Sorts and merges keep the normalised form beside the key, which is too much memory for a very long one.
    constexpr std::size_t longest_key = std::size_t{4} << 20;
    if (key.size() > longest_key) return false;
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      const KeyRange& range = fields_.ranges[i];
      auto slice = fields_.slice(text_payload(key), range);
      if (!slice || slice->size < 0) return false;
      const std::size_t start = out.size();
      if (range.numeric) {
        if (!numbers_[i].append(slice->bytes(), out)) return false;
      } else if (i + 1 == numbers_.size() && !range.reverse) {
        out += slice->bytes();
      } else {
        append_terminated(slice->bytes(), out);
      }
      if (range.reverse) {
        for (char& byte : std::span(out).subspan(start)) byte = static_cast<char>(~byte);
      }
    }
    return true;
  }

 private:
  KeyFields fields_;
  /// One for each range.
  std::vector<NumberNormaliser> numbers_;
};

}  // namespace

std::shared_ptr<const KeyOrder> key_field_order(KeyFields fields) {
  if (fields.ranges.empty()) return {std::shared_ptr<void>(), text_type.order};
  return std::make_shared<KeyFieldOrder>(std::move(fields));
}

}  // namespace faro::record
