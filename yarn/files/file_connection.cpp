#include "yarn/files/file_connection.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>

#include <array>
#include <filesystem>

#include "os/error.hpp"
#include "os/memory_file.hpp"
#include "os/process/signals.hpp"

namespace faro::yarn {
namespace {

constexpr std::size_t memory_size = 2 * FileConnection::piece_size;

[[noreturn]] void report_end() { throw os::Error("Hadoop's client has ended"); }

[[noreturn]] void report_interrupt() { throw os::Interrupted("the job was interrupted"); }

/// Readable while a signal to stop is pending. It is never read, so every thread sees the signal.
int pending_signals() {
  static const os::Descriptor descriptor = [] {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, signal);
    return os::Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC));
  }();
  return descriptor.get();
}

/// The descriptor's path, and what that path leads to. The JVM compares the two before it opens the path,
/// since this process may have died and its id been given to another.
void add_descriptor(int descriptor, Message& request) {
  const std::string path = path_for_others(descriptor);
  request.add(path, std::filesystem::read_symlink(path).native());
}

/// Returns once the server has opened what `request` names, which it shows by writing to `answers`.
void ask_to_connect(const std::string& address, const Message& request, int answers) {
  constexpr int patience_milliseconds = 120'000;
  const os::Descriptor door(::open(address.c_str(), O_WRONLY | O_CLOEXEC));
  if (!door) throw os::IoError("reach Hadoop's client through", address, errno);
  // A write of under PIPE_BUF bytes is atomic, so the requests of several processes do not mix.
  const std::string bytes = request.encode();
  if (os::uninterrupted([&] { return ::write(door.get(), bytes.data(), bytes.size()); }) < 0) report_end();
  // The door gets POLLERR when its reader has gone.
  std::array<pollfd, 3> watched{{{answers, POLLIN, 0}, {door.get(), 0, 0}, {pending_signals(), POLLIN, 0}}};
  os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), patience_milliseconds); });
  if (watched[2].revents != 0) report_interrupt();
  if (watched[1].revents != 0) report_end();
  if (watched[0].revents == 0) throw os::Error("Hadoop's client has taken no connection for two minutes");
}

}  // namespace

std::string path_for_others(int descriptor) {
  // Unlike getpid(), this is right even if /proc is that of an outer PID namespace.
  return fmt::format("/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self").native(), descriptor);
}

void await_answer(int answers) {
  std::array<pollfd, 2> watched{{{answers, POLLIN, 0}, {pending_signals(), POLLIN, 0}}};
  os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), -1); });
  if (watched[1].revents != 0) report_interrupt();
}

FileConnection::FileConnection(const std::string& address)
    : FileConnection(address, os::make_pipe(), os::make_pipe()) {}

FileConnection::FileConnection(const std::string& address, os::Pipe calls, os::Pipe answers)
    : calls_(std::move(calls.write_end), "the pipe to Hadoop's client"),
      answers_(std::move(answers.read_end), "the pipe from Hadoop's client") {
  const os::File memory = os::memory_file("faro-files");
  void* const mapped =
      ::ftruncate(memory.descriptor(), memory_size) == 0
          ? ::mmap(nullptr, memory_size, PROT_READ | PROT_WRITE, MAP_SHARED, memory.descriptor(), 0)
          : MAP_FAILED;
  if (mapped == MAP_FAILED) throw os::IoError("share memory with", "Hadoop's client", errno);
  memory_.reset(static_cast<char*>(mapped));

  Message request;
  for (const int descriptor : {calls.read_end.get(), answers.write_end.get(), memory.descriptor()})
    add_descriptor(descriptor, request);
  ask_to_connect(address, request, answers_.descriptor());
  // The JVM now has the only other ends, so each side sees the other's death as the end of a pipe.
  calls.read_end.reset();
  answers.write_end.reset();
  receive();
}

void FileConnection::Unmap::operator()(char* memory) const { ::munmap(memory, memory_size); }

void FileConnection::start(const Message& request) {
  if (std::exchange(is_answer_due_, true)) report_end();
  try {
    calls_.write(request.encode());
  } catch (const os::IoError&) {
    report_end();
  }
}

/// An empty request is that of finish().
Message FileConnection::exchange(const Message& request) {
  if (request.has_more()) start(request);
  Message answer = receive();
  is_answer_due_ = false;
  return answer;
}

Message FileConnection::receive() {
  if (is_interruptible_) await_answer(answers_.descriptor());
  try {
    return Message::decode(answers_);
  } catch (const os::CorruptData&) {
    report_end();
  }
}

std::shared_ptr<FileConnection> ConnectionPool::take(const std::string& address) {
  std::unique_ptr<FileConnection> connection;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!connection) connection = std::make_unique<FileConnection>(address);
  connection->set_interruptible(true);
  return {connection.release(), [pool = shared_from_this()](FileConnection* used) {
            std::unique_ptr<FileConnection> owned(used);
            const std::scoped_lock lock(pool->mutex_);
            if (owned->is_idle()) pool->idle_.push_back(std::move(owned));
          }};
}

void ConnectionPool::clear() {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

}  // namespace faro::yarn
