#pragma once

#include <string>
#include <vector>

#include "faro/key_type.hpp"

/// MapWritable and SortedMapWritable, which share one stored form.
namespace faro::record {

/// One serialised value and its type.
struct TypedField {
  const WritableType* type;
  std::string_view bytes;

  [[nodiscard]] std::int32_t hash() const { return type->hash(bytes); }
};

struct MapEntry {
  TypedField key;
  TypedField value;
};

/// The entries of a value of `type`, which is map_type or sorted_map_type, in the order in which Java goes
/// through them. They are views of `serialised`. Throws CorruptData if that is not one whole map, and
/// BadSettings that names a class in it which faro does not have.
std::vector<MapEntry> map_entries(const WritableType& type, std::string_view serialised);

/// Appends what Java's toString() gives for a field.
void append_java_text(const WritableType& type, std::string_view field, std::string& out);

}  // namespace faro::record
