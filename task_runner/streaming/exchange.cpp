#include "task_runner/streaming/exchange.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <array>
#include <thread>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

using Clock = std::chrono::steady_clock;

/// Large enough to make context switches rare. With more, the two pipes' pages would not stay in the CPU
/// cache.
constexpr int pipe_size = 256 << 10;
/// Small enough that the bytes are still in the processor's cache when they are used.
constexpr std::size_t transfer_size = std::size_t{128} << 10;
constexpr std::chrono::milliseconds exit_check_period(50);
/// Less than the smallest pipe holds, so a command whose pipe is full is never kept waiting.
constexpr std::size_t trickle_size = 2048;

/// Our end of one of the child's pipes. It closes itself when the other end has gone.
class PipeEnd {
 public:
  explicit PipeEnd(os::Descriptor end) : end_(std::move(end)) {
    if (::fcntl(end_.get(), F_SETFL, O_NONBLOCK) != 0) throw os::IoError("set up", "a pipe", errno);
  }

  [[nodiscard]] bool is_open() const { return static_cast<bool>(end_); }
  [[nodiscard]] pollfd awaiting(short events) const { return {end_.get(), events, 0}; }
  void close() { end_.reset(); }
  /// Enlarges the pipe. This fails once the user's quota of pipe pages is used up, and the pipe then keeps
  /// its default size.
  void widen() { ::fcntl(end_.get(), F_SETPIPE_SZ, pipe_size); }

  /// Reads and drops whatever still comes, on a thread that ends when the last writer has gone.
  void discard_the_rest() {
    if (!is_open()) return;
    ::fcntl(end_.get(), F_SETFL, 0);
    std::thread([end = std::move(end_)] {
      std::array<char, 4096> bytes{};
      while (os::uninterrupted([&] { return ::read(end.get(), bytes.data(), bytes.size()); }) > 0) {
      }
    }).detach();
  }

  /// Both return how many bytes were moved.
  std::size_t read(std::span<char> into) {
    return is_open() ? settle(::read(end_.get(), into.data(), into.size())) : 0;
  }
  std::size_t write(std::string_view bytes) {
    return settle(::write(end_.get(), bytes.data(), bytes.size()));
  }

 private:
  std::size_t settle(ssize_t moved) {
    if (moved > 0) return static_cast<std::size_t>(moved);
    if (moved == 0) {
      close();
    } else if (errno != EAGAIN && errno != EINTR) {
      throw os::IoError("use", "a pipe", errno);
    }
    return 0;
  }

  os::Descriptor end_;
};

os::ChildProcess start(os::Launch& launch) {
  try {
    return os::ChildProcess{launch};
  } catch (const os::IoError& error) {
    if (error.code() != std::errc::executable_format_error) throw CannotStart(error.code().message());
  }
  // Like Java and the shells, run a file with no #! line as a shell script.
  launch.arguments.front() = std::exchange(launch.program, "/bin/sh");
  launch.arguments.insert(launch.arguments.begin(), launch.program);
  return os::ChildProcess{launch};
}

class Pump {
 public:
  Pump(const Exchange& exchange, os::ChildProcess child, os::Pipe input, os::Descriptor output,
       os::Descriptor errors)
      : exchange_(exchange),
        child_(std::move(child)),
        input_(std::move(input.write_end)),
        input_gauge_(std::move(input.read_end)),
        output_(std::move(output)),
        errors_(std::move(errors)) {
    input_.widen();
    output_.widen();
  }

  os::ExitStatus run() {
    while (input_.is_open() || output_.is_open() || errors_.is_open()) {
      const std::size_t sent = feed();
      const std::size_t received = drain_output() + drain_errors();
      if (sent + received > 0) {
        exchange_.task.progress();
        last_moved_ = Clock::now();
        if (sent == 0 && received < trickle_size) let_output_gather();
      } else if (!await()) {
        break;
      }
    }
    const auto status = await_exit();
    // A process that the command left behind may be writing a side file. SIGPIPE would cut that file short.
    output_.discard_the_rest();
    errors_.discard_the_rest();
    exchange_.errors.close();
    if (status.succeeded() || !exchange_.stops_at_failure) {
      exchange_.decoder.finish(received_.held());
      if (left_too_much_unread()) throw UnreadInput(status.describe());
    }
    return status;
  }

 private:
  void encode_next() {
    if (exchange_.encoder.add_part(unsent_)) return;
    const auto records = exchange_.input.next();
    input_ended_ = records.empty();
    if (!input_ended_) exchange_.encoder.encode_in_parts(records, unsent_);
  }

  std::size_t feed() {
    if (!input_.is_open()) return 0;
    if (unsent_.held().empty()) {
      while (!input_ended_ && unsent_.held().size() < transfer_size) encode_next();
    }
    const std::size_t sent = unsent_.held().empty() ? 0 : input_.write(unsent_.held());
    unsent_.drop(sent);
    in_pipe_at_last_check_ += sent;
    if (input_ended_ && unsent_.held().empty()) input_.close();
    return sent;
  }

  std::size_t drain_output() {
    const std::size_t size = output_.read(received_.room(transfer_size));
    received_.added(size);
    if (size > 0) received_.drop(exchange_.decoder.decode(received_.held()));
    return size;
  }

  std::size_t drain_errors() {
    std::array<char, std::size_t{64} << 10> bytes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::size_t size = errors_.read(bytes);
    exchange_.errors.write({bytes.data(), size});
    return size;
  }

  /// A command that writes each line by itself would wake this thread for each, which costs as much as a
  /// script's own work. The pause ends early if the command takes input or exits.
  void let_output_gather() const {
    constexpr int pause_ms = 1;
    std::array pipes{input_.awaiting(POLLOUT), output_.awaiting(0), errors_.awaiting(0)};
    ::poll(pipes.data(), pipes.size(), pause_ms);
  }

  /// Waits for a pipe. Returns false if none is worth waiting for: the command has exited, and only processes
  /// that it left behind keep them open.
  bool await() {
    if (!input_.is_open() && !output_.is_open() && !errors_.is_open()) return false;
    const auto status = child_.try_wait();
    std::array pipes{input_.awaiting(POLLOUT), output_.awaiting(POLLIN), errors_.awaiting(POLLIN)};
    const int ready =
        os::uninterrupted([&] { return ::poll(pipes.data(), pipes.size(), exit_check_period.count()); });
    if (ready < 0) throw os::IoError("wait for", "a pipe", errno);
    if (ready == 0) check_reading();
    if (ready > 0 || !status) return true;
    if (!output_.is_open() || (!status->succeeded() && exchange_.stops_at_failure)) return false;
    return exchange_.join_delay.count() == 0 || Clock::now() - last_moved_ < exchange_.join_delay;
  }

  [[nodiscard]] std::size_t in_pipe() const {
    int size = 0;
    if (::ioctl(input_gauge_.get(), FIONREAD, &size) != 0) throw os::IoError("examine", "a pipe", errno);
    return static_cast<std::size_t>(size);
  }

  /// Counts a change in the pipe's fill level as progress: a slow command can read for a long time before the
  /// pipe has room for another write.
  void check_reading() {
    const std::size_t now = in_pipe();
    if (std::exchange(in_pipe_at_last_check_, now) != now) exchange_.task.progress();
  }

  /// Keeps reporting progress while it waits, since a command that has redirected its stdout and stderr may
  /// still be reading.
  os::ExitStatus await_exit() {
    for (std::chrono::microseconds pause(100); in_pipe() > 0 && !child_.try_wait();) {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(2 * pause, exit_check_period);
      check_reading();
    }
    return child_.wait();
  }

  /// Whether a command that exits early leaves the pipe full depends on timing. Its success, the counters and
  /// the detection of damaged input must not, so the rest of the input is read here.
  bool left_too_much_unread() {
    const std::size_t unread_in_pipe = in_pipe();
    while (!input_ended_ && unread_in_pipe + unsent_.held().size() <= most_unread_input) encode_next();
    const bool is_too_much = unread_in_pipe + unsent_.held().size() > most_unread_input;
    if (is_too_much && !exchange_.may_skip_input()) return true;
    while (!input_ended_ && !exchange_.input.next().empty()) exchange_.task.progress();
    return false;
  }

  const Exchange& exchange_;
  os::ChildProcess child_;
  PipeEnd input_;
  /// The command's end of `input_`. faro never reads it, and uses FIONREAD on it to see how much the command
  /// has not read yet, also after `input_` is closed.
  os::Descriptor input_gauge_;
  PipeEnd output_;
  PipeEnd errors_;
  ByteQueue unsent_;
  ByteQueue received_;
  bool input_ended_ = false;
  std::size_t in_pipe_at_last_check_ = 0;
  Clock::time_point last_moved_ = Clock::now();
};

}  // namespace

os::ExitStatus run_exchange(os::Launch launch, const Exchange& exchange) {
  auto input = os::make_pipe();
  auto output = os::make_pipe();
  auto errors = os::make_pipe();
  launch.descriptors = {{input.read_end.get(), STDIN_FILENO},
                        {output.write_end.get(), STDOUT_FILENO},
                        {errors.write_end.get(), STDERR_FILENO}};
  auto child = start(launch);
  output.write_end.reset();
  errors.write_end.reset();
  return Pump{exchange, std::move(child), std::move(input), std::move(output.read_end),
              std::move(errors.read_end)}
      .run();
}

}  // namespace faro::task_runner
