#pragma once

#include <memory>
#include <span>

#include "faro/formats.hpp"
#include "task_runner/formats/record_offsets.hpp"

namespace faro::task_runner {

/// Reads splits one after another as one input, for a mapper that they share. It ends early before a split
/// whose records have other types, since a mapper's input has one pair of types. One file is open at a time.
class JoinedSplits final : public RecordReader, public RecordOffsets {
 public:
  /// `splits` is not empty. All three arguments must outlive the reader.
  JoinedSplits(InputFormat& format, std::span<const FileSplit> splits, FileSystem& files)
      : format_(format),
        splits_(splits),
        files_(files),
        reader_(format.open(splits.front(), files)),
        types_(reader_->types()) {}

  /// The records of one batch are all from one split.
  std::span<const Record> next() override {
    while (reader_) {
      if (const std::span<const Record> records = reader_->next(); !records.empty()) return records;
      finished_bytes_ += reader_->bytes_read();
      reader_.reset();
      if (++finished_ == splits_.size()) break;
      if (auto next = format_.open(splits_[finished_], files_); next->types() == types_)
        reader_ = std::move(next);
    }
    return {};
  }

  [[nodiscard]] RecordTypes types() const override { return types_; }
  [[nodiscard]] std::uint64_t bytes_read() const override {
    return finished_bytes_ + (reader_ ? reader_->bytes_read() : 0);
  }
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::size_t index) const override {
    return offset_in(*reader_, index);
  }
  /// How many splits have been read to their end. This is also the index of the last batch's split.
  [[nodiscard]] std::size_t finished() const { return finished_; }

 private:
  InputFormat& format_;
  std::span<const FileSplit> splits_;
  FileSystem& files_;
  /// Null at the end.
  std::unique_ptr<RecordReader> reader_;
  RecordTypes types_;
  std::size_t finished_ = 0;
  std::uint64_t finished_bytes_ = 0;
};

}  // namespace faro::task_runner
