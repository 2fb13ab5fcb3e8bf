#pragma once

#include <fmt/core.h>

#include <memory>
#include <string>

#include "faro/byte_stream.hpp"
#include "os/error.hpp"
#include "os/process/signals.hpp"
#include "yarn/files/file_connection.hpp"

namespace faro::yarn {

/// Runs `calls`, and rewords a failure as "cannot <action> <path>: <Hadoop's reason>". Refusals and
/// interruptions pass unchanged.
template <class Calls>
auto trying_to(std::string_view action, std::string_view path, const Calls& calls) try {
  return calls();
} catch (const os::BadSettings&) {
  throw;
} catch (const os::Interrupted&) {
  throw;
} catch (const os::Error& error) {
  // A server's exception carries its stack trace in the later lines.
  const std::string_view reason = error.what();
  throw os::Error(fmt::format("cannot {} {}: {}", action, os::printable(path),
                              os::printable(reason.substr(0, reason.find('\n')))));
}

/// Opens a file for reading. While its reads are sequential, the JVM reads the next piece ahead.
std::unique_ptr<RandomAccessSource> open_remote_file(std::shared_ptr<FileConnection> connection,
                                                     const std::string& path);

/// Creates a file. The JVM writes one piece while the next is filled.
std::unique_ptr<ByteSink> create_remote_file(std::shared_ptr<FileConnection> connection,
                                             const std::string& path);

}  // namespace faro::yarn
