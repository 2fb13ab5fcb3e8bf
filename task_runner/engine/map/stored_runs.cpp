#include "task_runner/engine/map/stored_runs.hpp"

namespace faro::task_runner {
namespace {

constexpr std::uint32_t checksum_size = 4;
/// The end marker and the checksum.
constexpr std::uint32_t trailer_size = 2 + checksum_size;

class StoreSink final : public ByteSink {
 public:
  StoreSink(RunStore& store, std::uint64_t offset) : store_(store), offset_(offset) {}

  void write(std::string_view bytes) override {
    store_.write_at(offset_, bytes);
    offset_ += bytes.size();
  }
  void close() override {}

 private:
  RunStore& store_;
  std::uint64_t offset_;
};

}  // namespace

bool StoredRuns::fits(std::uint64_t size) const {
  return store_ && offsets_.back() + size + partitions_ * trailer_size <= store_->size();
}

void StoredRuns::add(const FillSegment& fill) {
  StoreSink sink(*store_, offsets_.back());
  index_format::IFileWriter out(sink, {});
  for (std::size_t partition = 0; partition < partitions_; ++partition) {
    fill(partition, out);
    offsets_.push_back(static_cast<std::uint32_t>(offsets_.back() + out.end_segment().part_length));
  }
  out.flush();
}

void StoredRuns::open(std::size_t partition, RecordTypes types, std::size_t buffer_size,
                      std::vector<index_format::IFileReader>& readers) const {
  for (std::size_t segment = partition; segment + 1 < offsets_.size(); segment += partitions_) {
    const std::uint32_t size = offsets_[segment + 1] - offsets_[segment];
    if (size == trailer_size) continue;
    const index_format::IndexRecord place{
        .start_offset = offsets_[segment], .raw_length = size - checksum_size, .part_length = size};
    readers.emplace_back(store_, place, index_format::SegmentFormat(), types, buffer_size,
                         std::string(store_->name()));
  }
}

}  // namespace faro::task_runner
