#include "task_runner/task/skipping/stage_child.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <condition_variable>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <thread>

#include "os/process/process_tree.hpp"
#include "task_runner/task/helper_processes.hpp"
#include "task_runner/task/skipping/blameless_failure.hpp"
#include "task_runner/task/skipping/frames.hpp"

namespace faro::task_runner {
namespace {

using Kind = StageMessage::Kind;
using Outcome = StageEnd::Outcome;

/// Any thread may send. One at a time may receive.
class ParentLink {
 public:
  explicit ParentLink(os::Descriptor socket) : socket_(std::move(socket), "the socket to the task") {}

  void send(Kind kind, std::string_view body) {
    const std::scoped_lock lock(mutex_);
    socket_.write(bytes_of(StageMessage{kind, body.size()}));
    socket_.write(body);
  }

  Kind receive(std::string& body) {
    StageMessage header;
    fill({reinterpret_cast<char*>(&header), sizeof header});
    body.resize(header.size);
    fill(body);
    return header.kind;
  }

 private:
  void fill(std::span<char> room) {
    // Only a parent that has died closes the socket, and then nobody waits for a result.
    if (socket_.read_fully(room) != room.size()) std::_Exit(1);
  }

  std::mutex mutex_;
  os::File socket_;
};

/// The records of one run.
class ReceivedRecords final : public RecordSource {
 public:
  ReceivedRecords(ParentLink& parent, TaskStatus& status) : parent_(parent), status_(status) {}

  std::span<const Record> next() override {
    status_.keep_alive();
    while (unread_.empty() && !has_ended_) {
      has_ended_ = parent_.receive(piece_) == Kind::run_end;
      unread_ = piece_;
    }
    return take_batch(unread_, batch_);
  }

 private:
  ParentLink& parent_;
  TaskStatus& status_;
  std::string piece_;
  std::string_view unread_;
  std::vector<Record> batch_;
  bool has_ended_ = false;
};

class SentRecords final : public RecordSink {
 public:
  /// `parent` is null if the records are to be dropped.
  SentRecords(ParentLink* parent, TaskStatus& status) : parent_(parent), status_(status) {}

  void write(const RecordBatch& batch) override { write_views(batch.records()); }

  void write_views(std::span<const Record> records) override {
    status_.keep_alive();
    if (parent_ == nullptr) return;
    for (const Record& record : records) frames_.add({0, record});
    if (frames_.is_full()) flush();
  }

  void flush() {
    if (parent_ != nullptr) parent_->send(Kind::frames, frames_.frames());
    frames_.clear();
  }

 private:
  ParentLink* parent_;
  TaskStatus& status_;
  FrameWriter frames_;
};

void report_progress(const std::stop_token& stop, const TaskStatus& status, ParentLink& parent) {
  constexpr std::chrono::milliseconds period(50);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  for (std::uint64_t reported = 0; !stop.stop_requested();) {
    stopped.wait_for(lock, stop, period, [] { return false; });
    const TaskStatus::Snapshot now = status.snapshot();
    if (std::exchange(reported, now.activity) != now.activity) parent.send(Kind::progress, now.message);
  }
}

void silence_probe() {
  const rlimit none{};
  ::setrlimit(RLIMIT_CORE, &none);
  const os::Descriptor nothing(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(nothing.get(), descriptor);
}

void run_stage(const StageChildParts& parts, const TaskEnvironment& environment, ParentLink& parent) {
  SentRecords out(parts.is_probe ? nullptr : &parent, environment.status);
  for (std::string body; parent.receive(body) == Kind::run_start;) {
    RunStart start;
    std::memcpy(&start, body.data(), sizeof start);
    ReceivedRecords input(parent, environment.status);
    parts.stage(start.run, start.types, input, out, environment);
    while (!input.next().empty()) {
    }
  }
  out.flush();
}

/// `failure` is the outcome of an exception that the job's code, or a command, may have caused.
template <class Work>
StageEnd end_of(Outcome failure, Work work) {
  try {
    work();
    return {};
  } catch (const os::BadSettings& error) {
    return {Outcome::refused, error.what()};
  } catch (const os::IoError& error) {
    return {Outcome::broken, error.what()};
  } catch (const BlamelessFailure& error) {
    return {Outcome::broken, error.what()};
  } catch (const os::Error& error) {
    return {failure, error.what()};
  } catch (const std::exception& error) {
    return {failure, os::printable(error.what())};
  } catch (...) {
    return {failure, "the job threw something that is not a std::exception"};
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception must not unwind into the parent's stack frames.
void run_stage_child(const StageChildParts& parts, os::Descriptor socket) noexcept {
  if (parts.is_probe) silence_probe();
  os::adopt_orphans();
  ParentLink parent(std::move(socket));
  TaskStatus status({}, parts.recipe.most_counters);
  os::ScratchSpace scratch(parts.scratch_folders);
  const TaskEnvironment environment{.attempt = parts.environment.attempt,
                                    .memory = {},
                                    .scratch = scratch,
                                    .status = status,
                                    .input = parts.environment.input,
                                    .create_output = {},
                                    .output_folder = parts.environment.output_folder,
                                    .log_folder = parts.is_probe ? "" : parts.environment.log_folder};
  StageEnd end;
  {
    const std::jthread reporter([&](const std::stop_token& stop) { report_progress(stop, status, parent); });
    end = end_of(Outcome::failed, [&] { run_stage(parts, environment, parent); });
    if (end.outcome == Outcome::succeeded && !parts.is_probe) {
      end = end_of(Outcome::broken,
                   [&] { finish_helper_processes(environment.output_folder, parts.recipe.helpers, status); });
    }
  }
  end.counters = status.snapshot().counters;
  std::cout.flush();
  static_cast<void>(std::fflush(nullptr));
  parent.send(Kind::end, serialize(end));
  std::_Exit(0);
}

}  // namespace faro::task_runner
