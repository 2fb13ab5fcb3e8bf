#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shuffle_handler/listed_outputs.hpp"
#include "shuffle_protocol/request.hpp"
#include "shuffle_protocol/tls.hpp"

namespace faro::conf {
class Settings;
}  // namespace faro::conf

namespace faro::shuffle_handler {

using Clock = std::chrono::steady_clock;

/// How the bytes of a segment get from its file to the socket.
struct TransferOptions {
  bool use_sendfile = true;
  /// The most bytes that are copied together for one write to the socket.
  std::size_t buffer_size = std::size_t{128} << 10;
  /// Drop pages from the page cache once they have been sent.
  bool manage_os_cache = false;
  /// The widest window that is read around a segment. 0 turns reading ahead off.
  std::uint64_t readahead_bytes = std::uint64_t{4} << 20;
};

struct Timeouts {
  /// For the first request of a connection, its TLS handshake included.
  std::chrono::seconds request{60};
  /// For each later request.
  std::chrono::seconds keep_alive{5};
  /// For a client to take more of a reply.
  std::chrono::seconds send{600};
  /// For a disk to answer.
  std::chrono::seconds disk{60};
  /// For the replies under way when the server is told to stop.
  std::chrono::seconds drain{30};
};

struct ServerOptions {
  shuffle_protocol::Dialect dialect = shuffle_protocol::Dialect::mapreduce;
  std::vector<std::string> local_dirs = {};
  ListedOutputs listed_outputs = {};
  std::string address = "127.0.0.1";
  /// 0 picks a free one.
  std::uint16_t port = 0;
  int listen_queue = 4096;
  std::size_t threads = 1;
  std::size_t threads_per_disk = 4;
  /// 0 means as many as there are descriptors for.
  std::size_t max_connections = 0;
  /// Keep connections open even for requests that do not ask.
  bool keep_alive = false;
  /// Serve only files that belong to the job's user.
  bool check_owner = false;
  std::uint64_t cache_bytes = std::uint64_t{32} << 20;
  /// A promise that no output changes or is replaced after its first request. It saves two fstat calls for
  /// each segment.
  bool outputs_are_final = false;
  TransferOptions transfer = {};
  Timeouts timeouts = {};
  std::optional<shuffle_protocol::TlsOptions> tls = {};
  /// The path of the access log. Empty for none.
  std::string access_log = {};

  /// Reads faro.shuffle.*, and mapreduce.shuffle.* or tez.shuffle.* as the dialect asks.
  static ServerOptions read(const conf::Settings& settings, std::size_t cores);
};

}  // namespace faro::shuffle_handler
