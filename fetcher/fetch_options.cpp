#include "fetcher/fetch_options.hpp"

#include <string>

namespace faro::fetcher {
namespace {

const char* const retry_enabled = "mapreduce.reduce.shuffle.fetch.retry.enabled";

/// Java's sockets take 0 for no limit.
Millis timeout(const conf::Settings& settings, std::string_view key) {
  const Millis value{settings.integer(key)};
  return value.count() > 0 ? value : Millis{0x7fffffff};
}

RetryWindow retry_window(const conf::Settings& settings) {
  if (!settings.is_set(retry_enabled)) return RetryWindow::reached_before;
  return settings.flag(retry_enabled) ? RetryWindow::all : RetryWindow::none;
}

}  // namespace

FetchOptions fetch_options(const conf::Settings& settings) {
  const auto count = [&](std::string_view key) { return static_cast<std::size_t>(settings.integer(key)); };
  const auto millis = [&](std::string_view key) { return Millis{settings.integer(key)}; };
  const Millis connect_timeout = timeout(settings, "mapreduce.reduce.shuffle.connect.timeout");
  return {
      .parallel_copies = count("mapreduce.reduce.shuffle.parallelcopies"),
      .local = settings.choice("faro.shuffle.transport") == "local",
      .scheduler = {.maps_per_request = count("faro.shuffle.maps.per.request"),
                    .first_penalty = millis("faro.shuffle.retry-delay.first.ms"),
                    .max_penalty = millis("mapreduce.reduce.shuffle.retry-delay.max.ms"),
                    .patience = millis("faro.shuffle.patience.ms"),
                    .retry_window = retry_window(settings),
                    .retry_interval = millis("mapreduce.reduce.shuffle.fetch.retry.interval-ms"),
                    .retry_timeout = millis("mapreduce.reduce.shuffle.fetch.retry.timeout-ms"),
                    .busy_timeout = connect_timeout,
                    .report_read_errors = settings.flag("mapreduce.reduce.shuffle.notify.readerror"),
                    .report_every = count("mapreduce.reduce.shuffle.maxfetchfailures"),
                    .max_host_failures = count("mapreduce.reduce.shuffle.max-host-failures")},
      .http = {.connect_timeout = connect_timeout,
               .read_timeout = timeout(settings, "mapreduce.reduce.shuffle.read.timeout"),
               .mac = shuffle_protocol::mac_algorithm(settings),
               .tls = shuffle_protocol::TlsOptions::if_enabled(settings, shuffle_protocol::TlsRole::client)},
  };
}

}  // namespace faro::fetcher
