#include "record/map_writable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/error.hpp"
#include "record/java/text.hpp"
#include "record/other_writables.hpp"
#include "record/writables.hpp"

namespace faro::record {
namespace {

constexpr std::size_t most_nesting = 100;

/// The classes that have an id in every map, from `first_id` up. A map lists any other class at its start.
constexpr int first_id = -127;
constexpr auto usual_classes = std::to_array<std::string_view>(
    {"ArrayWritable", "BooleanWritable", "BytesWritable", "FloatWritable", "IntWritable", "LongWritable",
     "MapWritable", "MD5Hash", "NullWritable", "ObjectWritable", "SortedMapWritable", "Text",
     "TwoDArrayWritable", "VIntWritable", "VLongWritable"});

constexpr auto fixed_sizes = std::to_array<std::pair<const WritableType*, std::size_t>>({{&null_type, 0},
                                                                                         {&boolean_type, 1},
                                                                                         {&byte_type, 1},
                                                                                         {&short_type, 2},
                                                                                         {&int_type, 4},
                                                                                         {&float_type, 4},
                                                                                         {&long_type, 8},
                                                                                         {&double_type, 8},
                                                                                         {&md5_type, 16}});

[[noreturn]] void refuse_damaged(std::string_view cause) {
  throw os::CorruptData(fmt::format("a MapWritable is damaged: {}", cause));
}

class MapReader {
 public:
  explicit MapReader(std::string_view bytes) : rest_(bytes) {}

  /// In the order in which they are stored.
  std::vector<MapEntry> take_entries(std::size_t depth) {
    if (depth == most_nesting)
      refuse_damaged(fmt::format("it nests past the limit of {} levels", most_nesting));
    std::map<int, std::string_view> own_classes;
    for (int left = take_id(); left > 0; --left) {
      const int id = take_id();
      own_classes[id] = take(take_short_length());
    }
    std::vector<MapEntry> entries;
    for (std::size_t left = take_length(); left > 0; --left) {
      const TypedField key = take_field(take_type(own_classes), depth);
      entries.push_back({key, take_field(take_type(own_classes), depth)});
    }
    return entries;
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) refuse_damaged("it is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  int take_id() { return static_cast<std::int8_t>(take(1).front()); }
  std::size_t take_length() { return os::load_big_endian<std::uint32_t>(take(4).data()); }
  std::size_t take_short_length() {
    const std::string_view bytes = take(2);
    return std::size_t{static_cast<std::uint8_t>(bytes[0])} << 8 | static_cast<std::uint8_t>(bytes[1]);
  }

  std::int64_t take_number() {
    const auto number = take_vint(rest_);
    if (!number) refuse_damaged("it is cut short");
    return *number;
  }

  const WritableType& take_type(const std::map<int, std::string_view>& own_classes) {
    const int id = take_id();
    const auto own = own_classes.find(id);
    const auto place = static_cast<std::size_t>(id - first_id);
    if (own == own_classes.end() && place >= usual_classes.size())
      refuse_damaged(fmt::format("no class has the id {}", id));
    const std::string_view name = own != own_classes.end() ? own->second : usual_classes.at(place);
    if (const WritableType* const type = find_type(name)) return *type;
    throw os::BadSettings(
        fmt::format("a MapWritable holds {}, a type that faro does not have", os::printable(name)));
  }

  void skip_value(const WritableType& type, std::size_t depth) {
    const auto* const fixed =
        std::ranges::find(fixed_sizes, &type, [](const auto& row) { return row.first; });
    if (fixed != fixed_sizes.end()) {
      take(fixed->second);
    } else if (&type == &map_type || &type == &sorted_map_type) {
      take_entries(depth + 1);
    } else if (&type == &vint_type || &type == &vlong_type) {
      take_number();
    } else if (&type == &text_type) {
      take(static_cast<std::size_t>(take_number()));
    } else {
      take(&type == &utf8_type ? take_short_length() : take_length());
    }
  }

  TypedField take_field(const WritableType& type, std::size_t depth) {
    const std::string_view before = rest_;
    skip_value(type, depth);
    const std::string_view bytes = before.substr(0, before.size() - rest_.size());
    if (!type.is_whole(bytes)) refuse_damaged(fmt::format("it holds a bad {}", type.class_name));
    return {&type, bytes};
  }

  std::string_view rest_;
};

/// java.util.HashMap goes through its buckets in turn, and through each in the order of insertion.
void order_as_hash_map(std::vector<MapEntry>& entries) {
  std::size_t buckets = 16;
  while (4 * entries.size() > 3 * buckets) buckets *= 2;
  std::multimap<std::size_t, MapEntry> by_bucket;
  for (const MapEntry& entry : entries) {
    const auto hash = static_cast<std::uint32_t>(entry.key.hash());
    by_bucket.emplace((hash ^ hash >> 16) & (buckets - 1), entry);
  }
  std::ranges::transform(by_bucket, entries.begin(), [](const auto& placed) { return placed.second; });
}

}  // namespace

std::vector<MapEntry> map_entries(const WritableType& type, std::string_view serialised) {
  MapReader reader(serialised);
  std::vector<MapEntry> entries = reader.take_entries(0);
  if (!reader.is_at_end()) refuse_damaged("bytes follow its last entry");
  if (&type == &map_type) order_as_hash_map(entries);
  return entries;
}

void append_java_text(const WritableType& type, std::string_view field, std::string& out) {
  if (&type == &text_type) {
    out += with_valid_utf8(text_payload(field));
  } else if (&type == &null_type) {
    out += "(null)";
  } else {
    type.append_text(field, out);
  }
}

}  // namespace faro::record
