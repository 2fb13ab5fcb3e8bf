#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace faro::task_runner {

/// Takes a file's bytes, a block at a time.
using ContentSink = std::function<void(std::string_view)>;
/// Passes all of a file's bytes to a sink.
using ContentReader = std::function<void(const ContentSink&)>;
/// Is given each entry of an archive. It may call `read` once, before it returns.
using EntryVisitor = std::function<void(const std::string& name, const ContentReader& read)>;

}  // namespace faro::task_runner
