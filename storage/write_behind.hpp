#pragma once

#include <memory>

#include "faro/byte_stream.hpp"

namespace faro::storage {

/// Writes to `file` on a thread of its own, for a task that has a core to spare. It holds at most 1 MiB, and
/// starts no thread for a small file. A failed write is thrown by a later write() or by close(), which also
/// closes `file`.
std::unique_ptr<ByteSink> write_behind(std::unique_ptr<ByteSink> file);

}  // namespace faro::storage
