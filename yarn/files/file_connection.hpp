#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "os/file.hpp"
#include "os/process/child_process.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// A name by which another process of this user can open `descriptor`. Linux refuses it to other users.
std::string path_for_others(int descriptor);

/// Waits until `answers` is readable. Throws Interrupted while a signal that os::Interrupts has blocked is
/// pending, since the client may wait minutes for a cluster that is down. The signal stays pending.
void await_answer(int answers);

/// A connection to one thread of faro.yarn.FileServer, whose FileCalls lists the verbs. Calls travel over two
/// pipes, and the bytes of files through two pieces of shared memory, so that one piece can be filled while
/// the other is used. None of them has a name on a disk or a port: the JVM opens them through /proc.
///
/// Not thread-safe.
class FileConnection final : public Host {
 public:
  static constexpr std::size_t piece_size = std::size_t{1} << 20;

  /// `address` is the path of the pipe on which the server takes requests to connect.
  explicit FileConnection(const std::string& address);

  /// Makes a call without waiting for its answer. No other call may be made until finish().
  void start(const Message& request);
  /// Waits for that answer, and throws as call() does.
  Message finish() { return call(Message()); }
  /// Whether a wait for an answer ends as await_answer() says. It does by default.
  void set_interruptible(bool is_interruptible) { is_interruptible_ = is_interruptible; }
  /// False while an answer is due, and after one could not be read.
  [[nodiscard]] bool is_idle() const { return !is_answer_due_; }

  /// `which` is 0 or 1.
  [[nodiscard]] std::span<char> piece(int which) const {
    return {memory_.get() + static_cast<std::size_t>(which) * piece_size, piece_size};
  }

 private:
  struct Unmap {
    void operator()(char* memory) const;
  };

  FileConnection(const std::string& address, os::Pipe calls, os::Pipe answers);
  Message exchange(const Message& request) override;
  Message receive();

  os::File calls_;
  os::File answers_;
  std::unique_ptr<char, Unmap> memory_;
  bool is_answer_due_ = false;
  bool is_interruptible_ = true;
};

/// A process's connections to the server. Each open file has one to itself. Thread-safe.
class ConnectionPool : public std::enable_shared_from_this<ConnectionPool> {
 public:
  /// The connection goes back to the pool with its last owner.
  std::shared_ptr<FileConnection> take(const std::string& address);
  /// Closes the connections that are not in use.
  void clear();

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<FileConnection>> idle_;
};

}  // namespace faro::yarn
