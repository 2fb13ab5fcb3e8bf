#pragma once

#include <memory>

#include "faro/formats.hpp"
#include "task_runner/formats/dealt_files.hpp"

namespace faro::task_runner {

/// A run of dealt records ends with the record that brings it to this many bytes.
inline constexpr std::uint64_t dealt_run_size = std::uint64_t{32} << 10;

/// Reads as `format` does, except that a split of one of `files` gives only its share of that file's records.
///
/// The records go to the shares in turn, a run at a time. The runs depend on nothing but the records' sizes,
/// so every attempt of a map gets the same records, on any machine, and the maps need not know of each other.
/// The price is that each map decodes the whole file.
std::unique_ptr<InputFormat> dealing_input(std::unique_ptr<InputFormat> format, DealtFiles files);

}  // namespace faro::task_runner
