#include "fetcher/copier.hpp"

#include <csignal>

#include "os/log.hpp"

namespace faro::fetcher {
namespace {

/// A server may close the connection of a reader that pauses for this long, so a broken connection after such
/// a wait for memory is not counted as a failure.
constexpr std::chrono::seconds long_pause{1};

/// OpenSSL writes to its socket without MSG_NOSIGNAL. A library must not change the process's signal
/// handlers, so SIGPIPE is blocked in this thread.
void block_sigpipe() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Copier::Copier(Parts parts)
    : parts_(std::move(parts)),
      fetcher_(parts_.options.map_files
                   ? local_fetcher(*parts_.options.map_files, parts_.partition)
                   : http_fetcher(parts_.options, parts_.input, parts_.partition, parts_.format)),
      scheduler_(parts_.options.scheduler, parts_.input.maps, Clock::now(), parts_.partition) {
  if (!scheduler_.done()) event_thread_ = start(&Copier::follow_events);
}

bool Copier::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return failure_ || scheduler_.done();
}

ClientMetrics Copier::metrics() const {
  const std::scoped_lock lock(mutex_);
  return scheduler_.metrics();
}

std::exception_ptr Copier::finish() {
  stop();
  return failure_;
}

void Copier::stop() {
  stop_.request_stop();
  if (event_thread_.joinable()) event_thread_.join();
  fetcher_threads_.clear();
}

std::jthread Copier::start(void (Copier::*work)()) {
  return std::jthread([this, work] {
    try {
      (this->*work)();
    } catch (const os::Cancelled&) {
      if (!stop_.stop_requested()) end(std::current_exception());
    } catch (...) {
      end(std::current_exception());
    }
  });
}

void Copier::end(std::exception_ptr failure) {
  if (const std::scoped_lock lock(mutex_); !failure_) failure_ = std::move(failure);
  stop_.request_stop();
  parts_.on_end();
}

void Copier::follow_events() {
  while (!stop_.stop_requested()) {
    const std::vector<MapEvent> events = parts_.input.events.next(stop_.get_token());
    std::unique_lock lock(mutex_);
    for (const MapEvent& event : events) scheduler_.on_event(event);
    const bool done = scheduler_.done();
    const std::size_t useful_threads = std::min(parts_.options.parallel_copies, scheduler_.known_hosts());
    ++changes_;
    lock.unlock();
    if (done) return end(nullptr);
    schedule_changed_.notify_all();
    while (fetcher_threads_.size() < useful_threads)
      fetcher_threads_.push_back(start(&Copier::fetch_batches));
  }
}

void Copier::fetch_batches() {
  block_sigpipe();
  while (const auto batch = wait_for_batch()) copy(*batch);
}

std::optional<Batch> Copier::wait_for_batch() {
  std::unique_lock lock(mutex_);
  while (!stop_.stop_requested()) {
    if (auto batch = scheduler_.next_batch(Clock::now())) return batch;
    const auto has_changed = [this, seen = changes_] { return changes_ != seen; };
    if (const auto wakeup = scheduler_.next_wakeup()) {
      schedule_changed_.wait_until(lock, stop_.get_token(), *wakeup, has_changed);
    } else {
      schedule_changed_.wait(lock, stop_.get_token(), has_changed);
    }
  }
  return std::nullopt;
}

void Copier::copy(const Batch& batch) {
  bool was_held_up = false;
  try {
    fetcher_->fetch(
        batch,
        [&](const MapOutput& output, os::ByteSource& stored) { receive(batch, output, stored, was_held_up); },
        stop_.get_token());
  } catch (const CopyFailure& failure) {
    if (!was_held_up || failure.kind != CopyFailure::Kind::cut) return on_failure(batch, failure);
  }
  const std::scoped_lock lock(mutex_);
  scheduler_.on_batch_ended(batch);
}

void Copier::receive(const Batch& batch, const MapOutput& output, os::ByteSource& stored, bool& was_held_up) {
  const Time asked = Clock::now();
  const std::unique_ptr<Reservation> reservation = parts_.sink.reserve(output, stop_.get_token());
  was_held_up = was_held_up || Clock::now() - asked >= long_pause;
  try {
    reservation->fill(stored);
  } catch (const os::CorruptData& damage) {
    CopyFailure failure(CopyFailure::Kind::damaged, damage.what());
    failure.map = output.map;
    throw std::move(failure);
  } catch (CopyFailure& failure) {
    failure.map = output.map;
    throw;
  }
  std::unique_lock lock(mutex_);
  const std::uint64_t bytes = output.lengths.part_length - parts_.format.header_size();
  const bool is_first = scheduler_.on_copied(batch, output.map, bytes, Clock::now());
  const bool done = scheduler_.done();
  lock.unlock();
  if (is_first) reservation->commit();
  if (done) end(nullptr);
}

void Copier::on_failure(const Batch& batch, const CopyFailure& failure) {
  if (stop_.stop_requested()) return;
  std::unique_lock lock(mutex_);
  const Verdict verdict = scheduler_.on_batch_failed(batch, failure, Clock::now());
  ++changes_;
  lock.unlock();
  // This thread may go on to another host, so the other threads must wake to learn when the failed host's
  // penalty ends.
  schedule_changed_.notify_all();
  if (!verdict.warning.empty()) os::log(os::LogLevel::warning, verdict.warning);
  for (const TaskAttemptId& map : verdict.reports)
    parts_.input.events.report_fetch_failure(map, failure.what());
  if (!verdict.fatal.empty()) throw os::ProtocolError(verdict.fatal);
}

}  // namespace faro::fetcher
