#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "shuffle_handler/listed_outputs.hpp"
#include "shuffle_protocol/ids.hpp"
#include "shuffle_protocol/signer.hpp"

namespace faro::shuffle_handler {

/// The shuffle server of a job on one machine. It serves that job alone, on a free loopback port, from its
/// own threads, until it is destroyed. It never drops pages from the cache.
class EmbeddedServer {
 public:
  struct Options {
    std::vector<std::string> local_dirs;
    shuffle_protocol::JobId job;
    std::string user;
    std::string secret;
    std::size_t threads = 1;
    shuffle_protocol::MacAlgorithm mac = shuffle_protocol::MacAlgorithm::sha1;
    /// The most that cached indexes may take, at 24 bytes for each map and reduce.
    std::uint64_t cache_bytes = std::uint64_t{32} << 20;
    ListedOutputs listed_outputs = {};
  };

  explicit EmbeddedServer(const Options& options);
  ~EmbeddedServer();

  [[nodiscard]] std::uint16_t port() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace faro::shuffle_handler
