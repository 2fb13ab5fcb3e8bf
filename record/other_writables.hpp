#pragma once

#include "faro/key_type.hpp"

/// Hadoop's Writables that the C++ API has no class for. Jobs meet them in SequenceFiles.
namespace faro::record {

extern const WritableType byte_type;
extern const WritableType short_type;
extern const WritableType md5_type;
/// Hadoop's string class from before Text.
extern const WritableType utf8_type;
/// A map may hold any class, so its bytes are checked only when they are taken apart: see map_writable.hpp.
extern const WritableType map_type;
extern const WritableType sorted_map_type;

}  // namespace faro::record
