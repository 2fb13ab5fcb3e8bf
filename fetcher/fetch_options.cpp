#include "fetcher/fetch_options.hpp"

#include <string>

#include "conf/settings.hpp"
#include "conf/table/fetch.hpp"
#include "shuffle_protocol/signer_options.hpp"

namespace faro::fetcher {
namespace {

/// Java's sockets take 0 for no limit.
Millis timeout(const conf::Settings& settings, const conf::Integer& setting) {
  const Millis value{settings.get(setting)};
  return value.count() > 0 ? value : Millis{0x7fffffff};
}

RetryWindow retry_window(const conf::Settings& settings) {
  if (!settings.is_set(conf::fetch.retry_enabled)) return RetryWindow::reached_before;
  return settings.get(conf::fetch.retry_enabled) ? RetryWindow::all : RetryWindow::none;
}

}  // namespace

FetchOptions fetch_options(const conf::Settings& settings) {
  const auto count = [&](const conf::Integer& setting) {
    return static_cast<std::size_t>(settings.get(setting));
  };
  const auto millis = [&](const conf::Integer& setting) { return Millis{settings.get(setting)}; };
  const Millis connect_timeout = timeout(settings, conf::fetch.connect_timeout);
  return {
      .parallel_copies = count(conf::fetch.parallel_copies),
      .scheduler = {.maps_per_request = count(conf::fetch.maps_per_request),
                    .first_penalty = millis(conf::fetch.first_retry_delay),
                    .max_penalty = millis(conf::fetch.max_retry_delay),
                    .patience = millis(conf::fetch.patience),
                    .retry_window = retry_window(settings),
                    .retry_interval = millis(conf::fetch.retry_interval),
                    .retry_timeout = millis(conf::fetch.retry_timeout),
                    .busy_timeout = connect_timeout,
                    .report_read_errors = settings.get(conf::fetch.notify_read_error),
                    .report_every = count(conf::fetch.max_fetch_failures),
                    .max_host_failures = count(conf::fetch.max_host_failures)},
      .http = {.connect_timeout = connect_timeout,
               .read_timeout = timeout(settings, conf::fetch.read_timeout),
               .mac = shuffle_protocol::mac_algorithm(settings),
               .tls = shuffle_protocol::TlsOptions::if_enabled(settings, shuffle_protocol::TlsRole::client)},
  };
}

}  // namespace faro::fetcher
