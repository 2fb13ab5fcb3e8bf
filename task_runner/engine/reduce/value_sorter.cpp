#include "task_runner/engine/reduce/value_sorter.hpp"

#include <algorithm>

#include "index_format/ifile_writer.hpp"
#include "record/writables.hpp"

namespace faro::task_runner {
namespace {

/// The most runs in one merge.
constexpr std::size_t merge_factor = 16;

/// The record at `at`, which has its two lengths in front.
Record unpacked(const char* at) {
  const auto key_size = static_cast<std::size_t>(record::read_whole_vint(at));
  const auto value_size = static_cast<std::size_t>(record::read_whole_vint(at));
  return {{at, key_size}, {at + key_size, value_size}};
}

}  // namespace

int ValueSorter::PackedOrder::compare(std::string_view left, std::string_view right) const {
  return order_.compare(unpacked(left.data()), unpacked(right.data()));
}

void ValueSorter::add(std::span<const Record> records) {
  for (const Record& record : records) {
    has_one_key_ = has_one_key_ && (entries_.empty() || record_at(entries_.front()).key == record.key);
    entries_.push_back({.prefix = parts_.order.prefix(record.value), .offset = bytes_.size()});
    record::append_vint(bytes_, std::ssize(record.key));
    record::append_vint(bytes_, std::ssize(record.value));
    bytes_.append(record.key).append(record.value);
    // Both containers grow by doubling, so they may have twice the room that they use.
    if (2 * (bytes_.size() + entries_.size() * sizeof(Entry)) >= parts_.memory) spill();
  }
}

void ValueSorter::sort() {
  if (runs_.empty()) return sort_entries();
  if (!entries_.empty()) spill();
  while (runs_.size() > merge_factor) {
    const std::size_t count = first_pass_size(runs_.size(), merge_factor);
    Run longer = write_run([&](index_format::IFileWriter& out) {
      const auto merged = merge_runs(count);
      for (auto records = merged->next(); !records.empty(); records = merged->next()) {
        parts_.status.keep_alive();
        for (const Record& record : records) out.append(record);
      }
    });
    runs_.erase(runs_.begin(), runs_.begin() + static_cast<std::ptrdiff_t>(count));
    runs_.push_back(std::move(longer));
  }
  merged_ = merge_runs(runs_.size());
}

std::span<const Record> ValueSorter::next() {
  parts_.status.keep_alive();
  batch_.clear();
  if (merged_) {
    for (const Record& packed : merged_->next()) batch_.push_back(unpacked(packed.key.data()));
  } else {
    for (; given_ < entries_.size() && batch_.size() < RecordBatch::max_records; ++given_)
      batch_.push_back(record_at(entries_[given_]));
  }
  if (batch_.empty()) {
    merged_.reset();
    runs_.clear();
    bytes_.clear();
    entries_.clear();
    has_one_key_ = true;
    given_ = 0;
  }
  return batch_;
}

Record ValueSorter::record_at(const Entry& entry) const { return unpacked(&bytes_[entry.offset]); }

void ValueSorter::sort_entries() {
  std::ranges::sort(entries_, [this](const Entry& left, const Entry& right) {
    if (has_one_key_ && left.prefix != right.prefix) return left.prefix < right.prefix;
    return parts_.order.compare(record_at(left), record_at(right)) < 0;
  });
}

void ValueSorter::spill() {
  sort_entries();
  runs_.push_back(write_run([&](index_format::IFileWriter& out) {
    for (const Entry& entry : entries_) {
      const std::string_view packed(&bytes_[entry.offset], index_format::framed_size(record_at(entry)));
      out.append({.key = packed, .value = packed.substr(packed.size())});
    }
  }));
  bytes_.clear();
  entries_.clear();
  has_one_key_ = true;
}

std::unique_ptr<MergedRecords> ValueSorter::merge_runs(std::size_t count) const {
  constexpr std::size_t buffer_size = std::size_t{64} << 10;
  std::vector<index_format::IFileReader> readers;
  for (const Run& run : std::span(runs_).first(count)) {
    readers.emplace_back(std::make_shared<os::File>(os::File::open(run.file.path())), run.lengths,
                         parts_.format, RecordTypes{&record::opaque_type, &record::opaque_type}, buffer_size);
  }
  return merge(std::move(readers), packed_order_);
}

template <class Fill>
ValueSorter::Run ValueSorter::write_run(Fill fill) const {
  os::ScratchWriter file(parts_.scratch, "values");
  index_format::IFileWriter writer(file, parts_.format);
  fill(writer);
  const index_format::IndexRecord lengths = writer.end_segment();
  writer.flush();
  return {.file = std::move(file).finish(), .lengths = lengths};
}

}  // namespace faro::task_runner
