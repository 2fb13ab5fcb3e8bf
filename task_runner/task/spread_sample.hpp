#pragma once

#include <random>
#include <string>
#include <vector>

#include "faro/record.hpp"

namespace faro::task_runner {

/// A random sample from all of an input whose length is not known, in bounded memory. A record's chance grows
/// with its size, so that ranges cut from the sample get equal bytes. The same input gives the same sample.
class SpreadSample final : public RecordSource {
 public:
  struct Options {
    /// How many records to keep for each byte of records. Fewer are kept if they would not fit.
    double records_per_byte = 0;
    std::size_t memory = 0;
    /// False for keys that are not in the file, such as the offsets of lines.
    bool counts_keys = true;
    /// Files of one shape must get different seeds, or each would give the records at the same places.
    std::uint32_t seed = 0;
  };

  explicit SpreadSample(Options options);

  void offer(std::span<const Record> records);
  /// Gives the sample, in random order, so that any first part of it is a sample too. Nothing may be offered
  /// after the first call.
  std::span<const Record> next() override;

 private:
  struct Kept {
    /// A random number from 0 to 1, divided by the record's size. The lowest ranks are kept.
    double rank;
    std::string key;
    std::string value;

    bool operator<(const Kept& other) const { return rank < other.rank; }
  };

  void keep(const Record& record, double rank);

  double highest_rank_;
  Options options_;
  std::size_t used_ = 0;
  /// A heap, with the highest rank at the front.
  std::vector<Kept> kept_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the sample is meant to be repeatable.
  std::size_t given_ = 0;
  std::vector<Record> batch_;
};

}  // namespace faro::task_runner
