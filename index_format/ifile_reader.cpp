#include "index_format/ifile_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "conf/class_name.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/hex.hpp"
#include "os/raw_buffer.hpp"
#include "os/releasing_copy.hpp"

namespace faro::index_format {
namespace {

constexpr std::size_t max_lengths_size = 2 * record::max_vint_size;
constexpr std::size_t trusted_size = std::size_t{16} << 20;
/// A merge holds only one value of more than this size at a time.
constexpr std::size_t large_size = std::size_t{256} << 10;

/// The two lengths in front of a record, or the end marker.
struct Lengths {
  std::int64_t key = 0;
  std::int64_t value = 0;
  std::size_t own_size = 0;

  [[nodiscard]] bool is_end() const { return key == -1 && value == -1; }
  [[nodiscard]] bool is_possible() const {
    return static_cast<std::uint64_t>(key) <= record::max_field_size &&
           static_cast<std::uint64_t>(value) <= record::max_field_size;
  }
  [[nodiscard]] std::size_t record_size() const { return own_size + static_cast<std::size_t>(key + value); }
};

std::optional<Lengths> peek_lengths(std::string_view bytes) {
  std::string_view rest = bytes;
  auto key = record::take_vint(rest);
  auto value = record::take_vint(rest);
  if (!key || !value) return std::nullopt;
  return Lengths{*key, *value, bytes.size() - rest.size()};
}

/// A stored segment that is read through a buffer. Its codec's state exists only while bytes remain.
class StoredSegment {
 public:
  StoredSegment(std::shared_ptr<const RandomAccessSource> file, const IndexRecord& place,
                SegmentFormat format, std::size_t buffer_size)
      : file_(std::move(file)),
        place_(place),
        format_(std::move(format)),
        range_(*file_, place.start_offset, place.part_length),
        usual_size_(std::max(buffer_size, 2 * max_lengths_size)) {}

  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] std::uint64_t unread() const { return unread_; }

  void start(const std::string& name) {
    raw_ = open_segment(range_, place_, format_, name);
    unread_ = place_.raw_length - format_.header_size();
    started_ = true;
  }

  /// Moves `kept` to the front of the buffer, and reads more after it. Returns at least `needed` bytes, if
  /// the segment has them.
  std::string_view read_on(std::string_view kept, std::size_t needed) {
    // A damaged length must not cause a huge allocation, so allocate a large buffer only after an eighth of
    // its size has really been read.
    if (needed > std::max({trusted_size, buffer_.size(), 8 * kept.size()}))
      kept = read_on(kept, needed / 8 + 1);
    // Room for the next lengths as well lets a run of similar records keep one buffer. A large record gets
    // none, so that its buffer is freed as soon as the reader moves on.
    const std::size_t wanted = needed > large_size ? needed : needed + max_lengths_size;
    const std::size_t size = std::min<std::uint64_t>(std::max(usual_size_, wanted), kept.size() + unread_);
    if (size > buffer_.size() || (buffer_.size() > usual_size_ && size <= buffer_.size() / 2)) {
      if (kept.empty()) buffer_ = {};
      os::RawBuffer other(size);
      os::releasing_copy(other.data(), kept);
      buffer_ = std::move(other);
    } else if (!kept.empty()) {
      std::memmove(buffer_.data(), kept.data(), kept.size());
    }
    const std::size_t got = raw_->read_fully(buffer_.span().subspan(kept.size()));
    unread_ -= got;
    if (unread_ == 0) raw_.reset();
    return {buffer_.data(), kept.size() + got};
  }

 private:
  std::shared_ptr<const RandomAccessSource> file_;
  IndexRecord place_;
  SegmentFormat format_;
  os::RangeSource range_;
  std::size_t usual_size_;
  std::unique_ptr<os::ByteSource> raw_;
  os::RawBuffer buffer_;
  std::uint64_t unread_ = 0;
  bool started_ = false;
};

}  // namespace

struct IFileReader::Stream {
  std::string name;
  /// How many raw bytes come before end_.
  std::uint64_t loaded = 0;
  /// Null for a segment in memory.
  std::unique_ptr<StoredSegment> stored;
};

IFileReader::IFileReader(std::string_view raw, RecordTypes types, std::string name)
    : at_(raw.data()), end_(raw.data() + raw.size()), types_(types), stream_(std::make_unique<Stream>()) {
  stream_->name = std::move(name);
  stream_->loaded = raw.size();
}

IFileReader::IFileReader(std::shared_ptr<const RandomAccessSource> file, const IndexRecord& place,
                         const SegmentFormat& format, RecordTypes types, std::size_t buffer_size,
                         std::string name)
    : types_(types), stream_(std::make_unique<Stream>()) {
  stream_->name =
      name.empty() ? fmt::format("{}, segment at {}", file->name(), place.start_offset) : std::move(name);
  stream_->stored = std::make_unique<StoredSegment>(std::move(file), place, format, buffer_size);
}

IFileReader::IFileReader(IFileReader&&) noexcept = default;
IFileReader& IFileReader::operator=(IFileReader&&) noexcept = default;
IFileReader::~IFileReader() = default;

std::uint64_t IFileReader::position() const { return stream_->loaded - static_cast<std::size_t>(end_ - at_); }

bool IFileReader::try_next_long(Record& record) {
  std::string_view rest(at_, end_);
  auto lengths = peek_lengths(rest);
  if (!lengths || !lengths->is_possible() || lengths->record_size() > rest.size()) return false;
  const char* const key = at_ + lengths->own_size;
  record = {{key, key + lengths->key}, {key + lengths->key, key + lengths->key + lengths->value}};
  if (!types_.key->is_whole(record.key) || !types_.value->is_whole(record.value)) refuse(record);
  at_ += lengths->record_size();
  return true;
}

bool IFileReader::next_or_key(Record& record) {
  while (!try_next(record)) {
    const auto lengths = peek_lengths({at_, end_});
    if (!lengths || !lengths->is_possible() || static_cast<std::size_t>(lengths->value) <= large_size) {
      if (!refill()) return false;
      continue;
    }
    const auto key_size = static_cast<std::size_t>(lengths->key);
    refill_up_to(lengths->own_size + key_size);
    if (try_next(record)) break;
    record = {{at_ + lengths->own_size, key_size}, {}};
    if (!types_.key->is_whole(record.key)) refuse(record);
    break;
  }
  return true;
}

void IFileReader::read_value(Record& record) {
  refill();
  if (!try_next(record)) fail("a record runs past the end of the segment");
}

bool IFileReader::refill() { return refill_up_to(std::numeric_limits<std::size_t>::max()); }

bool IFileReader::refill_up_to(std::size_t enough) {
  StoredSegment* const stored = stream_->stored.get();
  if (stored != nullptr && !stored->started()) stored->start(stream_->name);
  const std::uint64_t unread = stored != nullptr ? stored->unread() : 0;
  std::string_view rest(at_, end_);
  auto lengths = peek_lengths(rest);

  if (lengths && lengths->is_end()) {
    if (rest.size() + unread > lengths->own_size) fail("more bytes follow the end marker");
    return false;
  }
  if (lengths && !lengths->is_possible()) {
    fail(fmt::format("a key of {} bytes and a value of {}: a length must be from 0 to the limit of {}",
                     lengths->key, lengths->value, record::max_field_size));
  }
  const std::size_t needed = lengths ? lengths->record_size() : rest.size() + 1;
  if (needed <= rest.size()) return true;
  if (needed > rest.size() + unread)
    fail(lengths ? "a record runs past the end of the segment" : "the segment has no end marker");

  const std::string_view bytes = stored->read_on(rest, std::clamp(enough, rest.size(), needed));
  stream_->loaded += bytes.size() - rest.size();
  at_ = bytes.data();
  end_ = at_ + bytes.size();
  return true;
}

void IFileReader::refuse(const Record& record) const {
  const bool is_key = !types_.key->is_whole(record.key);
  const std::string_view field = is_key ? record.key : record.value;
  const std::string_view side = is_key ? "key" : "value";
  throw os::CorruptData(
      stream_->name, position(),
      fmt::format("a {0} of {1} bytes ({2}{3}) is not a whole {4}\n"
                  "  The data is damaged, or was written with another mapreduce.map.output.{0}.class.",
                  side, field.size(), os::to_hex(field.substr(0, 16)), field.size() > 16 ? "..." : "",
                  conf::simple_name((is_key ? types_.key : types_.value)->class_name)));
}

void IFileReader::fail(std::string_view cause) const {
  throw os::CorruptData(
      stream_->name, position(),
      fmt::format("{}\n  The data is damaged, or was written with another codec or spill key.", cause));
}

}  // namespace faro::index_format
