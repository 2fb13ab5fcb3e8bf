#include "shuffle_handler/embedded_server.hpp"

#include "shuffle_handler/server.hpp"

namespace faro::shuffle_handler {
namespace {

using namespace std::chrono_literals;

class OneJob final : public Jobs {
 public:
  explicit OneJob(const EmbeddedServer::Options& options)
      : id_(options.job.to_string()),
        job_(std::make_shared<const Job>(options.job, options.user, options.secret, options.mac)) {}

  std::shared_ptr<const Job> find(std::string_view id, Time /*asked*/) override {
    return id == id_ ? job_ : nullptr;
  }
  std::vector<std::shared_ptr<const Job>> collect_ended() override { return {}; }

 private:
  std::string id_;
  std::shared_ptr<const Job> job_;
};

ServerOptions server_options(const EmbeddedServer::Options& options) {
  // The driver times its own tasks out, and a job may be suspended for a while and then continued.
  constexpr auto long_time = 24h;
  return {.local_dirs = options.local_dirs,
          .listed_outputs = options.listed_outputs,
          .threads = options.threads,
          .cache_bytes = options.cache_bytes,
          .outputs_are_final = true,
          .timeouts = {.request = long_time, .keep_alive = long_time, .send = long_time, .disk = long_time}};
}

}  // namespace

struct EmbeddedServer::Parts {
  explicit Parts(const Options& options) : job(options), server(server_options(options), job) {}

  OneJob job;
  Server server;
};

EmbeddedServer::EmbeddedServer(const Options& options) : parts_(std::make_unique<Parts>(options)) {}

EmbeddedServer::~EmbeddedServer() = default;

std::uint16_t EmbeddedServer::port() const { return parts_->server.endpoint().port; }

}  // namespace faro::shuffle_handler
