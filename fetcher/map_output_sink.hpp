#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "index_format/spill_record.hpp"
#include "os/byte_source.hpp"
#include "shuffle_protocol/ids.hpp"

namespace faro::fetcher {

/// One map's segment, about to be copied.
struct MapOutput {
  shuffle_protocol::TaskAttemptId map;
  /// The lengths from the map's index. They are plausible, but not yet checked against the data.
  index_format::IndexRecord lengths;
  /// What messages call the segment.
  std::string name;
  /// The path of the map's own file, if the segment is being read from there.
  std::string file = {};
};

/// Room for one map output. Destroying it without commit() gives the room back.
class Reservation {
 public:
  virtual ~Reservation() = default;
  /// Reads the segment's stored bytes. Throws CorruptData unless its checksum and both lengths are right.
  virtual void fill(os::ByteSource& stored) = 0;
  /// Hands the filled output to the merge.
  virtual void commit() = 0;
};

/// Where fetched outputs go. Thread-safe.
class MapOutputSink {
 public:
  virtual ~MapOutputSink() = default;
  /// Sleeps while memory is full. Throws Cancelled once `stop` is requested.
  virtual std::unique_ptr<Reservation> reserve(const MapOutput& output, std::stop_token stop) = 0;
};

}  // namespace faro::fetcher
