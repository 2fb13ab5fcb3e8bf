#pragma once

#include <list>
#include <optional>
#include <string>

#include "fetcher/batch.hpp"

namespace faro::fetcher {

enum class HostState {
  idle,       ///< Nothing is queued.
  pending,    ///< It has outputs queued, and no fetcher.
  busy,       ///< One fetcher owns it.
  penalized,  ///< It rests, after a failure or a 429.
};

/// What the scheduler knows of one shuffle server.
struct MapHost {
  /// What has gone wrong since the host last gave an output.
  struct Trouble {
    Time since;
    std::string first_cause;
    /// Tries that count against the host's maps.
    std::size_t failures = 0;
    /// Tries that fell into the retry window.
    std::size_t excused = 0;
  };

  std::string server;
  HostState state = HostState::idle;
  std::list<WantedOutput> queue = {};
  /// It has taken a connection, whatever came of that, so its address is right.
  bool was_reached = false;
  /// Its latest request has brought an output.
  bool made_progress = false;
  std::optional<Trouble> trouble = {};
  /// When an unbroken run of 429s began.
  std::optional<Time> busy_since = {};
};

}  // namespace faro::fetcher
