#include "task_runner/engine/reduce/merge_manager.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "os/pages.hpp"
#include "task_runner/engine/reduce/wakeup_event.hpp"

namespace faro::task_runner {
namespace {

using index_format::IFileReader;

/// Writes the records and their end marker to `room`, which is large enough, and returns them.
std::string_view write_raw(RecordSource& sorted, std::span<char> room, TaskStatus& status) {
  using record::copy_bytes;
  using record::write_vint;
  char* at = room.data();
  for (auto batch = sorted.next(); !batch.empty(); batch = sorted.next()) {
    for (const Record& record : batch) {
      at = write_vint(write_vint(at, std::ssize(record.key)), std::ssize(record.value));
      at = copy_bytes(copy_bytes(at, record.key), record.value);
    }
    status.keep_alive();
  }
  return {room.data(), write_vint(write_vint(at, -1), -1)};
}

MemoryBudget::Grant await_room(MemoryBudget& budget, std::uint64_t size, const std::stop_token& stop) {
  // A shared_ptr, since the budget may still call the callback after a cancelled wait has returned.
  const auto room = std::make_shared<WakeupEvent>();
  for (; !stop.stop_requested(); room->wait(stop)) {
    MemoryBudget::Grant grant = budget.reserve(size, [room] { room->notify(); });
    if (grant.place != MemoryBudget::Place::wait) return grant;
  }
  throw os::Cancelled();
}

}  // namespace

MergeManager::MergeManager(Parts parts)
    : parts_(std::move(parts)),
      budget_(parts_.memory.first(parts_.plan.pool), parts_.plan.limits, parts_.on_merge_due) {}

std::unique_ptr<fetcher::Reservation> MergeManager::reserve(const fetcher::MapOutput& output,
                                                            std::stop_token stop) {
  const index_format::SegmentFormat& format = parts_.spec.format;
  const std::uint64_t raw = output.lengths.raw_length;
  if (raw <= format.header_size() + empty_segment_size)
    return memory_reservation(output, format, {}, budget_);
  const std::uint64_t size = raw - format.header_size();
  MemoryBudget::Grant grant = budget_.reserve(size, {});
  const auto add_file = [this](DiskSegment file) { add(std::move(file)); };
  // Small outputs do better to wait: one merge from memory joins more of them than one merge of files can.
  const bool is_small =
      grant.place == MemoryBudget::Place::wait && size < parts_.plan.pool / parts_.plan.factor;
  if (grant.place != MemoryBudget::Place::memory && !is_small && parts_.plan.leaves_in_place &&
      !output.file.empty())
    return reservation_in_place(output, format, add_file);
  if (grant.place == MemoryBudget::Place::wait) grant = await_room(budget_, size, stop);
  if (grant.place == MemoryBudget::Place::memory)
    return memory_reservation(output, format, std::move(grant.lease), budget_);
  return disk_reservation(output, format, parts_.scratch, add_file);
}

bool MergeManager::borrow(std::span<const fetcher::MapFiles::Segment> outputs) {
  const BudgetLimits& limits = parts_.plan.limits;
  if (outputs.size() >= limits.most_segments || limits.merge_in_memory_at > 0) return false;
  std::vector<MemorySegment> segments;
  segments.reserve(outputs.size());
  std::uint64_t size = 0;
  for (const fetcher::MapFiles::Segment& output : outputs) {
    const auto raw = index_format::raw_bytes_within(output.bytes, output.place, parts_.spec.format);
    if (!raw || raw->size() > limits.largest_kept) return false;
    if (*raw == end_marker) continue;
    const std::uint32_t map = output.window->output.map.task;
    segments.push_back({.lease = {}, .raw = *raw, .name = "map " + std::to_string(map), .map = map});
    size += raw->size();
  }
  if (size > parts_.plan.keep || size >= limits.first_merge_at) return false;
  final_memory_ = std::move(segments);
  return true;
}

bool MergeManager::merge_if_due() {
  if (auto merge = budget_.take_merge()) {
    if (merge->output) {
      merge_in_memory(std::move(*merge));
    } else {
      for (const MemorySegment& segment : merge->inputs) merged_size_ += segment.raw.size();
      const bool combines = merged_size_ >= parts_.plan.uncombined;
      merge_to_disk(std::move(merge->inputs), combines ? parts_.spec.combine : CombineRun());
    }
    return true;
  }
  // Hadoop's rule, which leaves the final merge at least `factor` files to choose from.
  if (files() < 2 * parts_.plan.factor - 1) return false;
  merge_files(parts_.plan.factor);
  return true;
}

std::unique_ptr<MergedRecords> MergeManager::final_merge() {
  if (final_memory_.empty()) {
    final_memory_ = budget_.take_all();
    shed_memory();
    // The order of equal keys follows the order of the inputs. With this, it does not depend on which map
    // finished first, so a replay of a shuffle that fits in memory feeds the reducer as the job did.
    std::ranges::stable_sort(final_memory_, {}, &MemorySegment::map);
  }
  if (parts_.plan.returns_pages) {
    for (const std::span<char> block : budget_.free_blocks()) os::return_pages(block);
  }
  const std::size_t factor = parts_.plan.factor;
  for (const std::size_t at_first = files(); files() > factor;) {
    parts_.status.set_progress(1 - static_cast<double>(files()) / static_cast<double>(at_first));
    merge_files(first_pass_size(files(), factor));
  }
  final_files_ = take_smallest_files(files());
  for (const MemorySegment& segment : final_memory_) final_size_ += segment.raw.size();
  for (const DiskSegment& segment : final_files_) final_size_ += segment.lengths.raw_length;
  return merge(open(final_memory_, final_files_), *parts_.spec.order);
}

std::uint64_t MergeManager::records_from_disk(std::uint64_t final_records) const {
  if (final_files_.empty()) return 0;
  for (IFileReader& reader : open(final_memory_, {})) {
    for (Record record; reader.try_next(record);) --final_records;
  }
  return final_records;
}

void MergeManager::add(DiskSegment segment) {
  const std::scoped_lock lock(files_mutex_);
  const std::uint64_t size = segment.lengths.part_length;
  files_.emplace(size, std::move(segment));
  parts_.on_merge_due();
}

std::size_t MergeManager::files() const {
  const std::scoped_lock lock(files_mutex_);
  return files_.size();
}

std::vector<DiskSegment> MergeManager::take_smallest_files(std::size_t count) {
  const std::scoped_lock lock(files_mutex_);
  std::vector<DiskSegment> taken;
  while (taken.size() < count) taken.push_back(std::move(files_.extract(files_.begin()).mapped()));
  return taken;
}

std::vector<IFileReader> MergeManager::open(std::span<const MemorySegment> in_memory,
                                            std::span<const DiskSegment> on_disk) const {
  const SortSpec& spec = parts_.spec;
  std::vector<IFileReader> readers;
  readers.reserve(in_memory.size() + on_disk.size());
  for (const MemorySegment& segment : in_memory) readers.emplace_back(segment.raw, spec.types, segment.name);
  for (const DiskSegment& segment : on_disk) {
    readers.emplace_back(std::make_shared<const os::File>(os::File::open(segment.path())), segment.lengths,
                         spec.format, spec.types, MemoryPlan::read_buffer);
  }
  return readers;
}

void MergeManager::write_file(MergedRecords& records, const CombineRun& combine) {
  os::ScratchWriter file(parts_.scratch, "merged");
  index_format::IFileWriter writer(file, parts_.spec.format);
  write_run(records, combine, writer, parts_.status);
  const index_format::IndexRecord lengths = writer.end_segment();
  writer.flush();
  add({std::move(file).finish(), lengths});
  parts_.status.count_spill();
}

void MergeManager::merge_in_memory(MemoryBudget::Merge merge) {
  const auto records = task_runner::merge(open(merge.inputs, {}), *parts_.spec.order);
  const std::string_view raw = write_raw(*records, merge.output.bytes(), parts_.status);
  budget_.commit(
      {.lease = std::move(merge.output), .raw = raw, .name = "merged map outputs", .is_merged = true});
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): taking the inputs is what frees their memory.
void MergeManager::merge_to_disk(std::vector<MemorySegment> inputs, const CombineRun& combine) {
  write_file(*merge(open(inputs, {}), *parts_.spec.order), combine);
}

void MergeManager::merge_files(std::size_t count) {
  const std::vector<DiskSegment> inputs = take_smallest_files(count);
  const auto records = merge(open({}, inputs), *parts_.spec.order);
  write_file(*records, {});
  parts_.status.count("SPILLED_RECORDS", records->records());
}

/// Writes the smallest outputs to a file, until no more is left in memory than may stay there.
void MergeManager::shed_memory() {
  std::uint64_t held = budget_.reserved();
  if (held <= parts_.plan.keep) return;
  std::ranges::sort(final_memory_, std::greater{},
                    [](const MemorySegment& segment) { return segment.raw.size(); });
  std::vector<MemorySegment> shed;
  for (; held > parts_.plan.keep; final_memory_.pop_back()) {
    held -= final_memory_.back().lease.bytes().size();
    shed.push_back(std::move(final_memory_.back()));
  }
  merge_to_disk(std::move(shed), {});
}

}  // namespace faro::task_runner
