#include "shuffle_handler/server_options.hpp"

namespace faro::shuffle_handler {

using shuffle_protocol::Dialect;

ServerOptions ServerOptions::read(const conf::Settings& settings, std::size_t cores) {
  const std::string dialect = settings.choice("faro.shuffle.dialect");
  const bool is_tez = dialect == "tez";
  const std::string prefix = dialect + ".shuffle.";
  const auto count = [&](const std::string& key) { return static_cast<std::size_t>(settings.integer(key)); };
  const auto seconds = [&](const std::string& key) { return std::chrono::seconds(settings.integer(key)); };
  const bool uses_tls = settings.flag(prefix + "ssl.enabled");
  const std::size_t threads = count(prefix + "max.threads");

  ServerOptions options{
      .dialect = is_tez ? Dialect::tez : Dialect::mapreduce,
      .address = settings.text("faro.shuffle.bind"),
      .port = static_cast<std::uint16_t>(settings.integer(prefix + "port")),
      .listen_queue = static_cast<int>(settings.integer(prefix + "listen.queue.size")),
      // A node's files often ask for many threads, because Hadoop's block on disks. These never do.
      .threads = threads == 0 ? cores : std::min(threads, cores),
      .threads_per_disk = count("faro.shuffle.threads.per.disk"),
      .max_connections = count(prefix + "max.connections"),
      .keep_alive = settings.flag(prefix + "connection-keep-alive.enable"),
      .check_owner = settings.choice("hadoop.security.authentication") != "simple",
      .cache_bytes = count(is_tez ? "tez.shuffle.indexcache.mb" : "mapreduce.reduce.shuffle.indexcache.mb")
                     << 20,
      .transfer = {.use_sendfile = settings.flag(prefix + "transferTo.allowed"),
                   .buffer_size =
                       settings.bytes(prefix + (uses_tls ? "ssl.file.buffer.size" : "transfer.buffer.size")),
                   .manage_os_cache = settings.flag(prefix + "manage.os.cache"),
                   .readahead_bytes = settings.bytes(prefix + "readahead.bytes")},
      .timeouts = {.request = seconds("faro.shuffle.request.timeout"),
                   .keep_alive =
                       std::max(std::chrono::seconds(1), seconds(prefix + "connection-keep-alive.timeout")),
                   .send = seconds("faro.shuffle.send.timeout"),
                   .disk = seconds("faro.shuffle.disk.timeout"),
                   .drain = seconds("faro.shuffle.drain.timeout")},
      .access_log = settings.text("faro.shuffle.access.log"),
  };
  if (uses_tls) options.tls = shuffle_protocol::TlsOptions::read(settings, shuffle_protocol::TlsRole::server);
  return options;
}

}  // namespace faro::shuffle_handler
