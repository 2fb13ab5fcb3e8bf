#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "faro/key_type.hpp"
#include "faro/record.hpp"

namespace faro::cli {

struct HeavyKey {
  /// The start of the key as text, with control bytes and invalid UTF-8 escaped.
  std::string text = {};
  std::uint64_t records = 0;
  /// Of the serialised keys and values.
  std::uint64_t bytes = 0;
};

/// Finds the keys whose records have the most bytes, exactly. Sorted input lets it hold only the current key
/// and the heaviest so far.
class HeavyKeys {
 public:
  HeavyKeys(const WritableType& type, const KeyOrder& order) : type_(type), order_(order) {}

  /// Takes the next records of a merged partition.
  void add(std::span<const Record> records);
  /// The heaviest first. Call it once, after the last record.
  std::vector<HeavyKey> finish();
  /// Of all records.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  void end_key();

  const WritableType& type_;
  const KeyOrder& order_;
  std::string key_;
  HeavyKey current_;
  std::vector<HeavyKey> heaviest_;
  std::uint64_t bytes_ = 0;
};

}  // namespace faro::cli
