#include "cli/replay/tez_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "index_format/ifile_writer.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "task_runner/formats/buffered_source.hpp"

namespace faro::cli {
namespace {

using index_format::IndexRecord;

constexpr std::string_view magic = "TIF";
constexpr std::size_t header_size = 4;

// What may stand in the place of a length.
constexpr std::int64_t end_of_segment = -1;
constexpr std::int64_t start_of_repeats = -2;
constexpr std::int64_t end_of_repeats = -3;

/// Whether the segment is compressed. Empty if it does not start with Tez's header.
std::optional<bool> read_header(const RandomAccessSource& data, const IndexRecord& place) {
  std::array<char, header_size> header{};
  if (std::min(place.part_length, place.raw_length) < header_size ||
      data.read_at(place.start_offset, header) != header_size ||
      std::string_view(header.data(), magic.size()) != magic ||
      static_cast<std::uint8_t>(header.back()) > 1) {
    return std::nullopt;
  }
  return header.back() == 1;
}

void copy_records(os::ByteSource& raw, const std::string& name, index_format::IFileWriter& out) {
  task_runner::BufferedSource in(std::size_t{256} << 10);
  in.open(raw);
  const auto whole = [&](auto piece) {
    if (!piece) throw os::CorruptData(name, in.taken(), "the bytes here are not a whole record of Tez's");
    return *piece;
  };
  const auto bytes = [&](std::int64_t length) {
    return whole(length < 0 ? std::nullopt : in.take(static_cast<std::size_t>(length)));
  };
  std::string key;
  for (std::int64_t length = whole(in.take_vint()); length != end_of_segment;
       length = whole(in.take_vint())) {
    std::int64_t value_length = whole(in.take_vint());
    if (length != start_of_repeats) {
      key = bytes(length);
      out.append({key, bytes(value_length)});
      continue;
    }
    for (; value_length != end_of_repeats; value_length = whole(in.take_vint()))
      out.append({key, bytes(value_length)});
  }
  if (in.take_vint() != end_of_segment || !in.at_end())
    throw os::CorruptData(name, in.taken(), "the segment does not end at its end marker");
}

void copy_segment(const RandomAccessSource& data, std::size_t partition, IndexRecord place,
                  index_format::SegmentFormat format, index_format::IFileWriter& out) {
  if (place.part_length == 0) return;
  const std::string name = fmt::format("{}, partition {}", data.name(), partition);
  const std::optional<bool> is_compressed = read_header(data, place);
  if (!is_compressed) throw os::CorruptData(name, 0, "the segment lacks Tez's header");
  if (*is_compressed && !format.codec) {
    throw os::BadSettings(
        fmt::format("{} is compressed: set mapreduce.map.output.compress, and give Tez's codec "
                    "as mapreduce.map.output.compress.codec",
                    os::printable(name)));
  }
  if (!*is_compressed) format.codec = nullptr;
  // Both lengths count the header, and the checksum does not.
  place = {place.start_offset + header_size, place.raw_length - header_size, place.part_length - header_size};
  os::RangeSource stored(data, place.start_offset, place.part_length);
  copy_records(*index_format::open_segment(stored, place, format, name), name, out);
}

}  // namespace

bool is_tez_output(const RandomAccessSource& data, const index_format::SpillRecord& index) {
  const auto first =
      std::ranges::find_if(index, [](const IndexRecord& place) { return place.part_length > 0; });
  return first == index.end() || read_header(data, *first).has_value();
}

void convert_tez_output(const RandomAccessSource& data, const index_format::SpillRecord& index,
                        std::span<const std::uint32_t> partitions, const index_format::SegmentFormat& format,
                        const std::string& path) {
  os::File file = os::File::create(path);
  index_format::IFileWriter writer(file, format);
  index_format::SpillRecord written;
  for (std::size_t partition = 0; partition < index.size(); ++partition) {
    if (std::ranges::binary_search(partitions, partition))
      copy_segment(data, partition, index[partition], format, writer);
    written.push_back(writer.end_segment());
  }
  writer.flush();
  file.close();
  os::replace_file(path + std::string(index_format::index_suffix), index_format::encode_index(written));
}

}  // namespace faro::cli
