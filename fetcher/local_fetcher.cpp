#include "fetcher/fetcher.hpp"
#include "fetcher/map_files.hpp"
#include "os/memory_stream.hpp"

namespace faro::fetcher {
namespace {

/// Runs `read`, and turns its failure into a CopyFailure of `map`. Running out of descriptors is this
/// machine's fault, and passes through.
template <class Read>
auto blame_map_on_error(const TaskAttemptId& map, Read read) {
  try {
    return read();
  } catch (const os::Error& error) {
    const auto* io_error = dynamic_cast<const os::IoError*>(&error);
    if (io_error != nullptr && io_error->code() == std::errc::too_many_files_open) throw;
    CopyFailure failure(CopyFailure::Kind::damaged, error.what());
    failure.map = map;
    throw std::move(failure);
  }
}

class StoredSegment final : public os::ByteSource {
 public:
  StoredSegment(const TaskAttemptId& map, const os::File& file, const index_format::IndexRecord& place,
                const std::stop_token& stop)
      : map_(map), range_(file, place.start_offset, place.part_length), stop_(stop) {}

  std::size_t read(std::span<char> into) override {
    if (stop_.stop_requested()) throw os::Cancelled();
    return blame_map_on_error(map_, [&] { return range_.read(into); });
  }

 private:
  const TaskAttemptId& map_;
  os::RangeSource range_;
  const std::stop_token& stop_;
};

class LocalFetcher final : public Fetcher {
 public:
  LocalFetcher(MapFiles& files, std::uint32_t partition) : files_(files), partition_(partition) {}

  void fetch(const Batch& batch, const Receiver& receive, std::stop_token stop) override {
    for (const WantedOutput& wanted : batch.outputs) {
      try {
        fetch_one(wanted, receive, stop);
      } catch (const CopyFailure&) {
        files_.forget(wanted.map);
        throw;
      }
    }
  }

 private:
  void fetch_one(const WantedOutput& wanted, const Receiver& receive, const std::stop_token& stop) {
    if (stop.stop_requested()) throw os::Cancelled();
    const auto segment = blame_map_on_error(wanted.map, [&] { return files_.find(wanted, partition_); });
    MapOutput output{.map = wanted.map, .lengths = segment.place, .name = wanted.folder + "/file.out"};
    if (segment.file) {
      output.file = output.name;
      StoredSegment stored(wanted.map, *segment.file, segment.place, stop);
      receive(output, stored);
    } else {
      os::MemorySource stored(segment.bytes);
      receive(output, stored);
    }
  }

  MapFiles& files_;
  std::uint32_t partition_;
};

}  // namespace

std::unique_ptr<Fetcher> local_fetcher(MapFiles& files, std::uint32_t partition) {
  return std::make_unique<LocalFetcher>(files, partition);
}

}  // namespace faro::fetcher
