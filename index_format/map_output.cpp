#include "index_format/map_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "faro/detail/big_endian.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/raw_buffer.hpp"

namespace faro::index_format {
namespace {

constexpr std::size_t buffer_size = std::size_t{256} << 10;

std::string partition_name(const RandomAccessSource& data, std::size_t partition) {
  return fmt::format("{}, partition {}", data.name(), partition);
}

void check_place(const RandomAccessSource& data, std::size_t partition, const IndexRecord& place) {
  const std::uint64_t size = data.size();
  if (place.start_offset <= size && place.part_length <= size - place.start_offset) return;
  throw os::CorruptData(fmt::format("{}: the index gives it {} bytes from offset {}, but the file ends at {}",
                                    os::printable(partition_name(data, partition)), place.part_length,
                                    place.start_offset, size));
}

bool looks_compressed(const IndexRecord& place) {
  return place.part_length != place.raw_length + segment_checksum_size;
}

/// An encrypted segment starts with its own offset.
bool looks_encrypted(const RandomAccessSource& data, const IndexRecord& place) {
  std::array<char, 8> start{};
  return data.read_at(place.start_offset, start) == start.size() &&
         os::load_big_endian<std::uint64_t>(start.data()) == place.start_offset;
}

/// The checksum covers the bytes as they are stored, so it needs no codec.
void check_checksum(const RandomAccessSource& data, std::size_t partition, IndexRecord place,
                    const SegmentFormat& format) {
  check_place(data, partition, place);
  place.raw_length = place.part_length - std::min(place.part_length, segment_checksum_size);
  os::RangeSource stored(data, place.start_offset, place.part_length);
  const auto bytes = open_segment(stored, place, format, partition_name(data, partition));
  const os::RawBuffer buffer(buffer_size);
  while (bytes->read(buffer.span()) != 0) {
  }
}

/// An index that fails its checksum is still used, since its entries can show which of them is damaged.
SpillRecord read_any_index(const std::string& path, std::vector<std::string>& faults) {
  try {
    return read_index(path);
  } catch (const os::CorruptData& error) {
    faults.emplace_back(error.what());
  }
  if (os::File::open(path).size() > max_index_size) return {};
  return index_entries(os::read_file(path, max_index_size));
}

void verify_segments(const std::string& path, const std::string& index_path, const Expectation& expected,
                     Verdict& verdict) {
  const auto data = std::make_shared<const os::File>(os::File::open(path));
  const SpillRecord index = read_any_index(index_path, verdict.faults);
  verdict.partitions = index.size();
  verdict.bytes = data->size();
  // If the index is damaged, one entry that looks compressed is taken as the damage, not as a sign of a
  // codec.
  const bool decodes = expected.knows_codec || expected.format.codec ||
                       std::ranges::count_if(index, looks_compressed) <= (verdict.faults.empty() ? 0 : 1);
  if (decodes) verdict.records = 0;
  for (std::size_t partition = 0; partition < index.size(); ++partition) {
    try {
      if (verdict.records) {
        *verdict.records += check_segment(data, partition, index[partition], expected);
      } else {
        check_checksum(*data, partition, index[partition], expected.format);
      }
    } catch (const os::CorruptData& error) {
      std::string& fault = verdict.faults.emplace_back(error.what());
      if (expected.format.spill_key.empty() && index[partition].start_offset < verdict.bytes &&
          looks_encrypted(*data, index[partition])) {
        fault += "\n  It looks encrypted: give the job's key with --spill-key-file.";
      }
    }
  }
  if (verdict.faults.empty()) check_layout(*data, index);
}

}  // namespace

void check_layout(const RandomAccessSource& data, const SpillRecord& index) {
  std::uint64_t end = 0;
  for (std::size_t partition = 0; partition < index.size(); ++partition) {
    if (index[partition].start_offset != end) {
      throw os::CorruptData(fmt::format("{}: it starts at {}, but what comes before it ends at {}",
                                        os::printable(partition_name(data, partition)),
                                        index[partition].start_offset, end));
    }
    check_place(data, partition, index[partition]);
    end += index[partition].part_length;
  }
  if (end != data.size())
    throw os::CorruptData(data.name(), end,
                          fmt::format("{} bytes follow the last partition", data.size() - end));
}

IFileReader open_partition(const std::shared_ptr<const RandomAccessSource>& data, std::size_t partition,
                           const IndexRecord& place, const Expectation& expected) {
  check_place(*data, partition, place);
  return {data, place, expected.format, expected.types, buffer_size, partition_name(*data, partition)};
}

std::uint64_t check_segment(const std::shared_ptr<const RandomAccessSource>& data, std::size_t partition,
                            const IndexRecord& place, const Expectation& expected) {
  IFileReader reader = open_partition(data, partition, place, expected);
  std::uint64_t count = 0;
  std::string previous;
  while (reader.refill()) {
    for (Record record; reader.try_next(record); ++count) {
      if (!expected.order) continue;
      // Hadoop's key field comparator can find each of two keys the greater.
      if (count != 0 && expected.order->compare(previous, record.key) > 0 &&
          expected.order->compare(record.key, previous) < 0) {
        throw os::CorruptData(
            fmt::format("{}: record {} is out of order\n  The map sorted with another "
                        "mapreduce.job.output.key.comparator.class, or its combiner changed keys.",
                        os::printable(partition_name(*data, partition)), count + 1));
      }
      previous = record.key;
    }
  }
  return count;
}

Verdict verify_map_output(const std::string& path, const std::string& index_path,
                          const Expectation& expected) {
  Verdict verdict;
  try {
    verify_segments(path, index_path, expected, verdict);
  } catch (const os::Error& error) {
    verdict.faults.emplace_back(error.what());
  }
  return verdict;
}

}  // namespace faro::index_format
