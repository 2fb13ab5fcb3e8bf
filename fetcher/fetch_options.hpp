#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>

#include "shuffle_protocol/signer.hpp"
#include "shuffle_protocol/tls.hpp"

namespace faro::conf {
class Settings;
}  // namespace faro::conf

namespace faro::fetcher {

class MapFiles;

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Millis = std::chrono::milliseconds;

/// Which servers may be unreachable for a while, as in a restart, before the failures count against their
/// maps.
enum class RetryWindow {
  none,
  reached_before,  ///< Only those that this reduce has reached, so that a wrong port is found at once.
  all,
};

struct SchedulerOptions {
  std::size_t maps_per_request = 64;
  /// Each further failure makes the penalty 1.3 times as long, up to `max_penalty`.
  Millis first_penalty{25};
  Millis max_penalty{60'000};
  /// A host must fail continuously for this long before the reduce attempt gives up.
  Millis patience{4'000};
  RetryWindow retry_window = RetryWindow::reached_before;
  Millis retry_interval{1'000};
  Millis retry_timeout{30'000};
  /// Answers of 429 count as failures once they have gone on for this long.
  Millis busy_timeout{180'000};
  bool report_read_errors = true;
  /// A map is reported at each multiple of this many failures.
  std::size_t report_every = 10;
  /// Past this many consecutive failures, a host's maps are reported whatever the cause.
  std::size_t max_host_failures = 5;
  /// This many failures of one map end the attempt. 0 means Hadoop's max(30, maps / 10).
  std::size_t max_map_failures = 0;
  /// False if nobody reruns a map whose fetch failure is reported. See ShuffleInput.
  bool maps_can_run_again = true;
};

struct HttpOptions {
  Millis connect_timeout{180'000};
  Millis read_timeout{180'000};
  shuffle_protocol::MacAlgorithm mac = shuffle_protocol::MacAlgorithm::sha1;
  std::optional<shuffle_protocol::TlsOptions> tls = {};
};

struct FetchOptions {
  std::size_t parallel_copies = 5;
  /// If set, the maps' files are read through it, and no server is asked.
  std::shared_ptr<MapFiles> map_files = {};
  SchedulerOptions scheduler = {};
  HttpOptions http = {};
};

FetchOptions fetch_options(const conf::Settings& settings);

}  // namespace faro::fetcher
