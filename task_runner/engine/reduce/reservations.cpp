#include "task_runner/engine/reduce/reservations.hpp"

#include <array>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

using fetcher::MapOutput;
using index_format::open_segment;
using index_format::SegmentFormat;

class InMemory final : public fetcher::Reservation {
 public:
  InMemory(MapOutput output, const SegmentFormat& format, Lease lease, MemoryBudget& budget)
      : output_(std::move(output)), format_(format), lease_(std::move(lease)), budget_(budget) {}

  void fill(os::ByteSource& stored) override {
    std::array<char, empty_segment_size> only_bytes{};
    open_segment(stored, output_.lengths, format_, output_.name)
        ->read_fully(lease_ ? lease_.bytes() : only_bytes);
    if (!lease_ && std::string_view(only_bytes.data(), only_bytes.size()) != end_marker)
      throw os::CorruptData(output_.name, 0, "the segment has no end marker");
  }

  void commit() override {
    if (!lease_) return;
    const std::string_view raw(lease_.bytes().data(), lease_.bytes().size());
    budget_.commit(
        {.lease = std::move(lease_), .raw = raw, .name = std::move(output_.name), .map = output_.map.task});
  }

 private:
  MapOutput output_;
  const SegmentFormat& format_;
  Lease lease_;
  MemoryBudget& budget_;
};

/// Writes whatever is read through it to a sink.
class Tee final : public os::ByteSource {
 public:
  Tee(os::ByteSource& in, ByteSink& out) : in_(in), out_(out) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t got = in_.read(into);
    out_.write({into.data(), got});
    return got;
  }

 private:
  os::ByteSource& in_;
  ByteSink& out_;
};

void read_to_end(os::ByteSource& source) {
  const auto block = std::make_unique_for_overwrite<std::array<char, MemoryPlan::read_buffer>>();
  while (source.read(*block) > 0) {
  }
}

class OnDisk final : public fetcher::Reservation {
 public:
  OnDisk(const MapOutput& output, const SegmentFormat& format, os::ScratchSpace& scratch,
         std::function<void(DiskSegment)> commit)
      : segment_{.file = {}, .lengths = output.lengths},
        name_(output.name),
        purpose_(output.map.to_string()),
        format_(format),
        scratch_(scratch),
        commit_(std::move(commit)) {
    segment_.lengths.start_offset = 0;
  }

  void fill(os::ByteSource& stored) override {
    os::ScratchWriter file(scratch_, purpose_);
    Tee copied(stored, file);
    read_to_end(*open_segment(copied, segment_.lengths, format_, name_));
    segment_.file = std::move(file).finish();
  }

  void commit() override { commit_(std::move(segment_)); }

 private:
  DiskSegment segment_;
  std::string name_;
  /// The file is named after its map, so that an error about its records identifies the map.
  std::string purpose_;
  const SegmentFormat& format_;
  os::ScratchSpace& scratch_;
  std::function<void(DiskSegment)> commit_;
};

class InPlace final : public fetcher::Reservation {
 public:
  InPlace(MapOutput output, const SegmentFormat& format, std::function<void(DiskSegment)> commit)
      : output_(std::move(output)), format_(format), commit_(std::move(commit)) {}

  /// The merge would find damage too, but only after the reducer has seen it, and too late to rerun the map.
  void fill(os::ByteSource& stored) override {
    read_to_end(*open_segment(stored, output_.lengths, format_, output_.name));
  }

  void commit() override { commit_({.file = {}, .lengths = output_.lengths, .map_file = output_.file}); }

 private:
  MapOutput output_;
  const SegmentFormat& format_;
  std::function<void(DiskSegment)> commit_;
};

}  // namespace

std::unique_ptr<fetcher::Reservation> memory_reservation(const MapOutput& output, const SegmentFormat& format,
                                                         Lease lease, MemoryBudget& budget) {
  return std::make_unique<InMemory>(output, format, std::move(lease), budget);
}

std::unique_ptr<fetcher::Reservation> disk_reservation(const MapOutput& output, const SegmentFormat& format,
                                                       os::ScratchSpace& scratch,
                                                       std::function<void(DiskSegment)> commit) {
  return std::make_unique<OnDisk>(output, format, scratch, std::move(commit));
}

std::unique_ptr<fetcher::Reservation> reservation_in_place(const MapOutput& output,
                                                           const SegmentFormat& format,
                                                           std::function<void(DiskSegment)> commit) {
  return std::make_unique<InPlace>(output, format, std::move(commit));
}

}  // namespace faro::task_runner
