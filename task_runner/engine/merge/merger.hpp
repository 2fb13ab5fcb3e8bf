#pragma once

#include <memory>
#include <vector>

#include "faro/key_type.hpp"
#include "index_format/ifile_reader.hpp"

namespace faro::task_runner {

/// The records of several sorted segments, in order.
class MergedRecords : public RecordSource {
 public:
  /// How many records have been given out.
  [[nodiscard]] virtual std::uint64_t records() const = 0;
  /// How many of the inputs' raw bytes have been read.
  [[nodiscard]] virtual std::uint64_t position() const = 0;
};

/// Merges any number of segments in one pass. It reads nothing until the first next(). `order` must outlive
/// it.
std::unique_ptr<MergedRecords> merge(std::vector<index_format::IFileReader> inputs, const KeyOrder& order);

/// A segment, and the records that have been read from it but not given out.
struct StartedInput {
  index_format::IFileReader reader;
  std::vector<Record> records = {};
};

/// A merge whose work can be checked between batches, and taken over by another.
class StoppableMerge : public MergedRecords {
 public:
  /// False once a key has had no byte-comparable form, or an input has been out of order.
  [[nodiscard]] virtual bool has_codes() const = 0;
  /// Appends the next key of each input that has one. It may leave out the input of the last record.
  virtual void append_next_keys(std::vector<std::string_view>& keys) const = 0;
  /// Gives up the inputs. The last batch stays valid until one of them is refilled.
  virtual std::vector<StartedInput> stop() = 0;
};

/// As merge(), but it makes no exception for an ExternalOrder.
std::unique_ptr<StoppableMerge> stoppable_merge(std::vector<index_format::IFileReader> inputs,
                                                const KeyOrder& order);

/// How many of `segments` the first merge pass takes, so that every later pass takes exactly `factor`.
constexpr std::size_t first_pass_size(std::size_t segments, std::size_t factor) {
  if (segments <= factor) return segments;
  const std::size_t rest = (segments - 1) % (factor - 1);
  return rest == 0 ? factor : rest + 1;
}

}  // namespace faro::task_runner
