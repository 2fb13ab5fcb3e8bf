#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "faro/detail/vint.hpp"
#include "faro/key_type.hpp"

namespace faro::record {

/// Reads the fields of a serialised key, and appends a byte-comparable form for each. A read past the key's
/// end gives zeros and marks the key as not covered, so that callers need no check of their own.
class KeyNormaliser {
 public:
  KeyNormaliser(std::string_view key, std::string& out) : rest_(key), out_(out) {}

  [[nodiscard]] bool is_covered() const { return is_covered_; }
  /// Marks the key as one that the order does not cover.
  void refuse() { is_covered_ = false; }
  [[nodiscard]] std::size_t unread() const { return rest_.size(); }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) refuse();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_rest() { return take(rest_.size()); }

  /// A big-endian integer, as Java's DataOutput writes it.
  template <std::integral Integer>
  Integer take() {
    std::uint64_t bits = 0;
    for (const char byte : take(sizeof(Integer))) bits = bits << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<Integer>(bits);
  }

  std::int64_t take_vint() {
    const auto value = record::take_vint(rest_);
    if (!value) refuse();
    return value.value_or(0);
  }

  /// Appends all of a signed or unsigned integer's bytes.
  template <std::integral Integer>
  void put(Integer value) {
    const auto bits = static_cast<std::uint64_t>(value ^ std::numeric_limits<Integer>::min());
    for (std::size_t i = sizeof(Integer); i-- > 0;) out_ += static_cast<char>(bits >> (8 * i));
  }

  /// Appends an integer's sign and size, and then only the bytes that it needs. The sort settles most keys by
  /// their first few bytes, so those should not be padding.
  void put_number(std::int64_t value) {
    const auto size =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) + 7) / 8;
    out_ += static_cast<char>(value < 0 ? 8 - size : 9 + size);
    for (int i = size; i-- > 0;) out_ += static_cast<char>(value >> (8 * i));
  }

  /// Appends a number in the order of Java's Double.compare(): -0 comes before 0, and every NaN comes last.
  template <std::floating_point Real>
  void put_real(Real value) {
    using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    constexpr Bits largest = std::numeric_limits<Bits>::max();
    const auto bits = std::bit_cast<Bits>(value);
    if (std::isnan(value)) return put(largest);
    put<Bits>(bits < 0 ? bits ^ largest : bits);
  }

  /// Appends bytes that nothing follows, and that are not reversed.
  void put_last(std::string_view bytes) { out_ += bytes; }

  /// Appends bytes escaped and terminated, so that no form is a prefix of another.
  void put_terminated(std::string_view bytes) {
    constexpr char escape = 1;
    for (const char byte : bytes) {
      if (static_cast<std::uint8_t>(byte) <= escape) out_ += escape;
      out_ += byte;
    }
    out_ += '\0';
  }

  /// Where the next form will start.
  [[nodiscard]] std::size_t mark() const { return out_.size(); }
  /// Changes each byte that has been appended since `mark`.
  void change_since(std::size_t mark, auto change) {
    for (; mark < out_.size(); ++mark)
      out_[mark] = static_cast<char>(change(static_cast<std::uint8_t>(out_[mark])));
  }
  /// Reverses the order of what has been appended since `mark`.
  void reverse_since(std::size_t mark) {
    change_since(mark, [](std::uint8_t byte) { return ~byte; });
  }
  void drop_since(std::size_t mark) { out_.resize(mark); }
  /// Replaces a byte that has been appended.
  void put_at(std::size_t mark, std::uint8_t byte) { out_[mark] = static_cast<char>(byte); }

 private:
  std::string_view rest_;
  std::string& out_;
  bool is_covered_ = true;
};

/// The order of the forms that `read(KeyNormaliser&)` gives. Its compare() is only for keys that it covers.
template <class Read>
std::shared_ptr<const KeyOrder> normalised_order(Read read) {
  class Order final : public KeyOrder {
   public:
    explicit Order(Read own) : read_(std::move(own)) {}

    [[nodiscard]] int compare(std::string_view left, std::string_view right) const override {
      std::string first;
      std::string second;
      if (!normalise(left, first) || !normalise(right, second))
        throw std::logic_error("a key that the built-in order does not cover was compared by it");
      return first.compare(second);
    }

    [[nodiscard]] Form form() const override { return Form::normalised; }

    bool normalise(std::string_view key, std::string& out) const override {
      KeyNormaliser normaliser(key, out);
      read_(normaliser);
      return normaliser.is_covered();
    }

   private:
    Read read_;
  };
  return std::make_shared<Order>(std::move(read));
}

}  // namespace faro::record
