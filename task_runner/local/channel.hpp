#pragma once

#include <poll.h>

#include <string>
#include <vector>

#include "os/descriptor.hpp"
#include "task_runner/local/messages.hpp"

namespace faro::task_runner {

/// One end of the socket between a driver and a worker. Only drain() blocks, so a worker that has stopped
/// cannot hold up its driver. Not thread-safe.
class Channel {
 public:
  explicit Channel(os::Descriptor socket) : socket_(std::move(socket)) {}

  /// Sends what the socket takes now, and queues the rest.
  void send(const Message& message);
  /// Waits until the queue is sent or the channel has closed.
  void drain();
  /// Sends more of the queue, and returns the messages that have arrived whole.
  std::vector<Message> exchange();

  /// The pollfd to wait on before calling exchange().
  [[nodiscard]] pollfd interest() const;
  /// Whether the queue holds bytes that the socket has not taken yet.
  [[nodiscard]] bool is_sending() const { return !outbox_.empty(); }
  /// Whether the other end has gone, or the socket has failed.
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  void flush();

  os::Descriptor socket_;
  std::string outbox_;
  std::string inbox_;
  bool closed_ = false;
};

}  // namespace faro::task_runner
