#pragma once

#include <functional>
#include <memory>

#include "fetcher/map_output_sink.hpp"
#include "os/scratch.hpp"
#include "task_runner/engine/reduce/memory_budget.hpp"

namespace faro::task_runner {

/// One segment, either alone in a scratch file or still in its map's file.
struct DiskSegment {
  os::TemporaryFile file;
  index_format::IndexRecord lengths;
  std::string map_file = {};

  [[nodiscard]] const std::string& path() const { return map_file.empty() ? file.path() : map_file; }
};

/// What follows the last record. A segment with no records holds only this.
inline constexpr std::string_view end_marker = "\xff\xff";
inline constexpr std::size_t empty_segment_size = end_marker.size();

/// Decodes an output into `lease`, and commits it to `budget`. An output with no records needs no lease: it
/// is checked and dropped. `format` and `budget` must outlive the reservation.
std::unique_ptr<fetcher::Reservation> memory_reservation(const fetcher::MapOutput& output,
                                                         const index_format::SegmentFormat& format,
                                                         Lease lease, MemoryBudget& budget);

/// Writes an output to a scratch file in its stored form, and decodes it on the way only to check it.
std::unique_ptr<fetcher::Reservation> disk_reservation(const fetcher::MapOutput& output,
                                                       const index_format::SegmentFormat& format,
                                                       os::ScratchSpace& scratch,
                                                       std::function<void(DiskSegment)> commit);

/// Checks an output, and leaves it in `output.file`.
std::unique_ptr<fetcher::Reservation> reservation_in_place(const fetcher::MapOutput& output,
                                                           const index_format::SegmentFormat& format,
                                                           std::function<void(DiskSegment)> commit);

}  // namespace faro::task_runner
