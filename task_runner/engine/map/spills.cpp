#include "task_runner/engine/map/spills.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "task_runner/engine/map/sorted_buffer.hpp"
#include "task_runner/engine/merge/merger.hpp"

namespace faro::task_runner {
namespace {

using index_format::IFileWriter;

/// Keeps a large merge factor within the usual limit of descriptors.
constexpr std::size_t max_open_spills = 256;
/// The buffer memory of all the readers of one merge together.
constexpr std::size_t read_memory = std::size_t{2} << 20;

/// The data file is put in place first, since to a server the index means that the output is complete.
void publish(os::TemporaryFile data, os::TemporaryFile index, const MapOutputFiles& files) {
  // As in Hadoop, both files are group-readable whatever the umask, because a NodeManager reads them through
  // its group.
  const auto let_group_read = [](const std::string& path) {
    if (::chmod(path.c_str(), 0640) != 0) throw os::IoError("set the mode of", path, errno);
  };
  if (::unlink(files.index.c_str()) != 0 && errno != ENOENT) throw os::IoError("replace", files.index, errno);
  std::move(data).move_to(files.data);
  let_group_read(files.data);
  std::move(index).move_to(files.index);
  let_group_read(files.index);
}

}  // namespace

void Spills::add(SortBuffer& buffer, const CombineRun& combine) {
  SortedBuffer sorted(buffer, status_);
  keep(write([&](std::size_t partition, IFileWriter& out) {
    return sorted.start_partition(partition) ? write_run(sorted, combine, out, status_) : 0;
  }));
  buffer.clear();
}

void Spills::store_or_add(SortBuffer& buffer) {
  const Record last = buffer.layout().record(buffer.entries().front());
  const auto size = static_cast<std::size_t>(last.value.data() + last.value.size() - buffer.records());
  if (!make_room_in_store(size)) return add(buffer, spec_.combine);
  SortedBuffer sorted(buffer, status_);
  runs_.add([&](std::size_t partition, IFileWriter& out) {
    return sorted.start_partition(partition) ? write_run(sorted, {}, out, status_) : 0;
  });
  buffer.clear();
}

void Spills::add_last(SortBuffer& buffer) {
  runs_.count() == 0 ? add(buffer, spec_.combine) : store_or_add(buffer);
}

void Spills::add(const Record& record, std::size_t partition) {
  const FillSegment fill = [&](std::size_t current, IFileWriter& out) -> std::uint64_t {
    if (current != partition) return 0;
    out.append(record);
    return 1;
  };
  make_room_in_store(index_format::framed_size(record)) ? runs_.add(fill) : keep(write(fill));
}

bool Spills::make_room_in_store(std::uint64_t size) {
  if (!runs_.fits(size)) spill_stored_runs();
  return runs_.fits(size);
}

void Spills::spill_stored_runs() {
  if (runs_.count() > 0) keep(merge_last(0, spec_.combine));
}

index_format::SpillRecord Spills::finish(const PlaceOutput& place, std::size_t min_spills) {
  const std::size_t factor = std::min(spec_.factor, max_open_spills);
  // Stored runs that need no combining go straight into the last merge, if that is the only one.
  if (spec_.combine || spills_.empty() || spills_.size() > factor) spill_stored_runs();
  const bool combines = spills_.size() >= min_spills;
  while (spills_.size() > factor) {
    const std::size_t count = first_pass_size(spills_.size(), factor);
    std::ranges::nth_element(spills_, spills_.end() - static_cast<std::ptrdiff_t>(count), std::greater(),
                             &Spill::size);
    spills_.push_back(merge_last(count, {}));
  }
  is_last_merge_ = true;
  Spill output =
      spills_.size() == 1 && runs_.count() == 0
          ? std::move(spills_.back())
          : merge_last(spills_.size(), combines && !spills_.empty() ? spec_.combine : CombineRun());
  status_.count("MAP_OUTPUT_MATERIALIZED_BYTES", output.size());
  os::ScratchWriter index(scratch_, "index");
  index.write(index_format::encode_index(output.index));
  const MapOutputFiles files = place(output.file.path());
  publish(std::move(output.file), std::move(index).finish(), files);
  return std::move(output.index);
}

Spills::Spill Spills::write(const FillSegment& fill) {
  os::ScratchWriter file(scratch_, "spill");
  IFileWriter out(file, spec_.format);
  index_format::SpillRecord index(options_.partitions);
  std::uint64_t records = 0;
  for (std::size_t partition = 0; partition < index.size(); ++partition) {
    records += fill(partition, out);
    index[partition] = out.end_segment();
  }
  out.flush();
  status_.count("SPILLED_RECORDS", records);
  return {std::move(file).finish(), std::move(index)};
}

void Spills::keep(Spill spill) {
  spills_.push_back(std::move(spill));
  status_.count_spill();
  if (options_.max_spills >= 0 && std::cmp_greater(spills_.size(), options_.max_spills)) {
    throw os::Error(fmt::format(
        "the map needs more than the {} spills that mapreduce.task.spill.files.count.limit allows",
        options_.max_spills));
  }
}

Spills::Spill Spills::merge_last(std::size_t count, const CombineRun& combine) {
  const std::vector<Spill> inputs(std::move_iterator(spills_.end() - static_cast<std::ptrdiff_t>(count)),
                                  std::move_iterator(spills_.end()));
  spills_.resize(spills_.size() - count);
  std::vector<std::shared_ptr<const os::File>> files;
  files.reserve(count);
  for (const Spill& spill : inputs)
    files.push_back(std::make_shared<os::File>(os::File::open(spill.file.path())));

  const std::size_t buffer_size = read_memory / std::max<std::size_t>(count + runs_.count(), 8);
  Spill merged = write([&](std::size_t partition, IFileWriter& out) {
    if (is_last_merge_)
      status_.set_progress(static_cast<double>(partition) / static_cast<double>(options_.partitions));
    std::vector<index_format::IFileReader> readers;
    readers.reserve(count + runs_.count());
    for (std::size_t i = 0; i < count; ++i)
      readers.emplace_back(files[i], inputs[i].index[partition], spec_.format, spec_.types, buffer_size);
    runs_.open(partition, spec_.types, buffer_size, readers);
    return readers.empty() ? 0 : write_run(*merge(std::move(readers), *spec_.order), combine, out, status_);
  });
  runs_.clear();
  return merged;
}

}  // namespace faro::task_runner
