#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "fetcher/batch.hpp"
#include "fetcher/map_events.hpp"
#include "fetcher/map_output_sink.hpp"
#include "index_format/segment.hpp"
#include "os/byte_source.hpp"

namespace faro::fetcher {

/// Gets map outputs, from shuffle servers or from local files. Thread-safe.
class Fetcher {
 public:
  /// Must read all of `stored`, or throw.
  using Receiver = std::function<void(const MapOutput& output, os::ByteSource& stored)>;

  virtual ~Fetcher() = default;
  /// Gives each output of the batch to `receive`, once and in any order. A fault of the host is a
  /// CopyFailure, also when it occurs in a read of `stored`. Throws Cancelled soon after `stop` is requested.
  virtual void fetch(const Batch& batch, const Receiver& receive, std::stop_token stop) = 0;
};

/// Asks shuffle servers, over connections that it keeps for the next request. Call it from threads that block
/// SIGPIPE.
std::unique_ptr<Fetcher> http_fetcher(const FetchOptions& options, const ShuffleInput& input,
                                      std::uint32_t partition, const index_format::SegmentFormat& format);

/// Reads file.out and its index in each output's folder, as Hadoop's LocalFetcher does. `files` must outlive
/// it.
std::unique_ptr<Fetcher> local_fetcher(MapFiles& files, std::uint32_t partition);

}  // namespace faro::fetcher
