#include "shuffle_handler/server.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <future>

#include "os/error.hpp"
#include "os/log.hpp"
#include "shuffle_handler/connection.hpp"
#include "shuffle_handler/net/listener.hpp"
#include "shuffle_handler/net/server_thread.hpp"

namespace faro::shuffle_handler {
namespace {

constexpr std::chrono::milliseconds tidy_interval{100};

void keep_tidy(ServerState& state, const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any never_notified;
  std::unique_lock lock(mutex);
  // The last round starts after the stop, so that it writes the last lines of the access log.
  for (bool is_last = false; !is_last;) {
    never_notified.wait_for(lock, stop, tidy_interval, [] { return false; });
    is_last = stop.stop_requested();
    state.tidy();
  }
}

}  // namespace

class Server::Parts {
 public:
  Parts(ServerOptions options, Jobs& jobs)
      : state(std::move(options), jobs),
        listener{.socket = listen_on(state.options.address, state.options.port, state.options.listen_queue),
                 .has_room = [this] { return !state.descriptors.is_exhausted(); },
                 .on_connection = [this](os::Descriptor socket) { admit(std::move(socket)); }},
        endpoint(local_endpoint(listener.socket.get())) {
    state.port = endpoint.port;
    while (loops.size() < state.descriptors.threads()) loops.emplace_back(state.options.transfer.buffer_size);
    tidy_thread_ = start_thread("faro-tidy", [this](const std::stop_token& stop) { keep_tidy(state, stop); });
    loops.front().spawn(accept_connections(loops.front(), listener));
  }

  /// Event loops and disk threads post work to each other, so all must stop before any is destroyed.
  ~Parts() {
    for (EventLoop& loop : loops) loop.stop();
    state.stop_disks();
  }

  ServerState state;
  Listener listener;
  Endpoint endpoint;
  std::deque<EventLoop> loops;

 private:
  void admit(os::Descriptor socket) {
    const std::size_t limit = state.options.max_connections;
    const bool has_room = !state.descriptors.is_low() && (limit == 0 || state.metrics.connections < limit);
    AcceptedClient accepted{.socket = std::move(socket), .descriptor = state.descriptors.take()};
    if (has_room) accepted.slot.emplace(state.metrics.connections);
    EventLoop& loop = loops[next_loop_++ % loops.size()];
    loop.spawn(serve_connection(loop, state, std::move(accepted)));
  }

  std::size_t next_loop_ = 0;
  std::jthread tidy_thread_;
};

Server::Server(ServerOptions options, Jobs& jobs)
    : parts_(std::make_unique<Parts>(std::move(options), jobs)) {}

Server::~Server() = default;

const Endpoint& Server::endpoint() const { return parts_->endpoint; }

ServerState& Server::state() { return parts_->state; }

void Server::check_local_dirs() {
  std::vector<std::future<void>> checks;
  for (Disk& disk : state().disks) {
    auto check = std::make_shared<std::packaged_task<void()>>([&disk] {
      if (::access((disk.root() + "/.").c_str(), X_OK) == 0) return;
      const int reason = errno;
      disk.count_error();
      os::log(os::LogLevel::warning, os::IoError("read the local dir", disk.root(), reason).what());
    });
    checks.push_back(check->get_future());
    disk.post([check] { (*check)(); });
  }
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  for (const std::future<void>& check : checks) check.wait_until(deadline);
}

void Server::start_draining() {
  parts_->state.is_draining = true;
  ::shutdown(parts_->listener.socket.get(), SHUT_RDWR);
  for (EventLoop& loop : parts_->loops) loop.post([&loop] { loop.check_deadlines(); });
}

bool Server::is_drained() const {
  const ServerState& state = parts_->state;
  return state.descriptors.is_unused() &&
         std::ranges::all_of(state.disks, [](const Disk& disk) { return disk.backlog() == 0; });
}

}  // namespace faro::shuffle_handler
