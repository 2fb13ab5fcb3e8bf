#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "faro/key_type.hpp"

/// Built-in equivalents of the comparators of Java libraries. They take any bytes, and normalise() returns
/// false for a key that they do not cover. BuiltInOrder.java says which class has which.
namespace faro::record {

/// An order that needs no options, by name. Null if there is none.
std::shared_ptr<const KeyOrder> writable_order(std::string_view name);

/// One flag for each column of a Pig ORDER BY, or one for the whole key. True is ascending.
using PigDirections = std::vector<bool>;

/// The order of Pig's comparator for `kind`: Boolean, Int, Long, Float, Double, DateTime, Text, Bytes, Tuple
/// or SecondaryKey. Null for any other. `secondary` is empty unless the job has a secondary sort order.
std::shared_ptr<const KeyOrder> pig_order(std::string_view kind, PigDirections main, PigDirections secondary);

/// One type of an Avro schema.
struct AvroType {
  /// An enum is stored as an integer, and a string as bytes.
  enum class Kind { null, boolean, integer, real4, real8, bytes, fixed, array, map, choice, record };
  enum class Direction { ascending, descending, ignored };
  /// A field of a record, a branch of a union, or the element of an array or map.
  struct Part {
    /// An index into the schema's types.
    std::size_t type = 0;
    Direction direction = Direction::ascending;
  };

  Kind kind = Kind::null;
  std::size_t fixed_size = 0;
  std::vector<Part> parts = {};
};

/// The order of Avro's binary encoding. The first type is the key's. Every index must be in range, and an
/// array or map must have one part.
std::shared_ptr<const KeyOrder> avro_order(std::vector<AvroType> schema);

}  // namespace faro::record
