#include "task_runner/engine/reduce/shuffle.hpp"

#include <fmt/core.h>

#include "fetcher/copier.hpp"
#include "os/error.hpp"
#include "os/sticky_failure.hpp"
#include "task_runner/engine/merge/merge_ahead.hpp"
#include "task_runner/engine/reduce/merge_manager.hpp"
#include "task_runner/engine/reduce/order_check.hpp"
#include "task_runner/engine/reduce/wakeup_event.hpp"

namespace faro::task_runner {
namespace {

using fetcher::ClientMetrics;

constexpr std::chrono::milliseconds report_interval{250};
constexpr std::uint64_t least_to_merge_ahead = std::uint64_t{4} << 20;

/// Turns the copier's totals into the attempt's counters and progress.
class CopyReporter {
 public:
  explicit CopyReporter(const ShuffleParts& parts) : parts_(parts) {}

  void report(const ClientMetrics& now) {
    TaskStatus& status = parts_.status;
    status.count("SHUFFLED_MAPS", now.successful_fetches - before_.successful_fetches);
    status.count("REDUCE_SHUFFLE_BYTES", now.bytes - before_.bytes);
    status.count("FAILED_SHUFFLE", now.failed_fetches - before_.failed_fetches);
    for (std::size_t i = 0; i < now.errors.size(); ++i)
      status.count(counter_group::shuffle_errors, fetcher::shuffle_error_names[i],
                   now.errors[i] - before_.errors[i]);
    before_ = now;
    const std::size_t maps = parts_.input.maps;
    status.set_message(fmt::format("copy ({} of {})", now.finished_maps, maps));
    if (parts_.on_metrics) parts_.on_metrics(now);
    status.set_progress(maps == 0 ? 1 : static_cast<double>(now.finished_maps) / static_cast<double>(maps));
  }

 private:
  const ShuffleParts& parts_;
  ClientMetrics before_;
};

/// Runs the copy and sort phases when it is built, and then gives out the last merge pass.
class Shuffle final : public RecordSource {
 public:
  Shuffle(const ShuffleParts& parts, const MemoryPlan& plan)
      : status_(parts.status),
        manager_({.spec = parts.spec,
                  .plan = plan,
                  .memory = parts.memory,
                  .scratch = parts.scratch,
                  .status = parts.status,
                  .on_merge_due = [this] { work_.notify(); }}) {
    if (parts.options.checks_order) order_check_.emplace(*parts.spec.order);
    status_.enter(Phase::shuffle);
    const ClientMetrics copied = borrow(parts) ? report_borrowed(parts) : copy(parts, plan);
    status_.enter(Phase::sort);
    status_.set_message("sort");
    merged_ = manager_.final_merge();
    if (parts.options.merges_ahead && manager_.final_size() >= least_to_merge_ahead)
      merged_ = merge_ahead(std::move(merged_));
    status_.count("MERGED_MAP_OUTPUTS", copied.successful_fetches);
    status_.count("SPILLED_RECORDS", 0);
    status_.enter(Phase::reduce);
    status_.set_message("reduce");
  }

  std::span<const Record> next() override {
    return failure_.run([&] { return next_merged(); });
  }

 private:
  std::span<const Record> next_merged() {
    if (has_ended_) return {};
    const auto records = merged_->next();
    if (order_check_ && !order_check_->accepts(records)) {
      throw os::CorruptData(
          order_check_->fault() +
          ".\n  Give the maps' settings, or accept this order with -D faro.shuffle.check.order=false");
    }
    has_ended_ = records.empty();
    if (has_ended_) {
      status_.count("SPILLED_RECORDS", manager_.records_from_disk(merged_->records()));
      status_.set_progress(1);
    } else if (merged_->records() >= next_progress_at_) {
      // position() sums over all segments. With many segments, calling it after every batch would take
      // quadratic time.
      next_progress_at_ = merged_->records() + 16 * manager_.final_segments();
      status_.set_progress(static_cast<double>(merged_->position()) /
                           static_cast<double>(manager_.final_size()));
    } else {
      status_.keep_alive();
    }
    return records;
  }

  /// An earlier reduce of this process may have found every map's output. If this one's segments are all
  /// small, scheduling and copying each would cost more than merging it.
  bool borrow(const ShuffleParts& parts) {
    if (const auto& files = parts.options.fetch.map_files) borrowed_ = files->find_all_small(parts.partition);
    if (!borrowed_.empty() && manager_.borrow(borrowed_)) return true;
    borrowed_.clear();
    return false;
  }

  [[nodiscard]] ClientMetrics report_borrowed(const ShuffleParts& parts) const {
    ClientMetrics metrics{.successful_fetches = borrowed_.size(), .finished_maps = borrowed_.size()};
    for (const auto& segment : borrowed_) metrics.bytes += segment.place.part_length;
    CopyReporter(parts).report(metrics);
    return metrics;
  }

  /// This thread does the merging while the copier's threads fetch.
  ClientMetrics copy(const ShuffleParts& parts, const MemoryPlan& plan) {
    fetcher::FetchOptions options = parts.options.fetch;
    options.parallel_copies = plan.parallel_copies;
    options.scheduler.maps_can_run_again = parts.input.maps_can_run_again;
    CopyReporter reporter(parts);
    fetcher::Copier copier({.options = options,
                            .input = parts.input,
                            .partition = parts.partition,
                            .format = parts.spec.format,
                            .sink = manager_,
                            .on_end = [this] { work_.notify(); }});
    while (!copier.has_ended()) {
      reporter.report(copier.metrics());
      if (!manager_.merge_if_due()) work_.wait_for(report_interval, status_.stop_token());
    }
    const std::exception_ptr failure = copier.finish();
    reporter.report(copier.metrics());
    if (failure) std::rethrow_exception(failure);
    return copier.metrics();
  }

  TaskStatus& status_;
  WakeupEvent work_;
  std::vector<fetcher::MapFiles::Segment> borrowed_;
  MergeManager manager_;
  std::unique_ptr<MergedRecords> merged_;
  std::optional<OrderCheck> order_check_;
  std::uint64_t next_progress_at_ = 0;
  bool has_ended_ = false;
  os::StickyFailure failure_;
};

}  // namespace

std::unique_ptr<RecordSource> shuffle(const ShuffleParts& parts) {
  return std::make_unique<Shuffle>(
      parts, plan_memory(parts.options, parts.spec, parts.memory.size(), parts.input.maps));
}

}  // namespace faro::task_runner
