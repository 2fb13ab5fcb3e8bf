#include "cli/replay/replay_server.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <condition_variable>
#include <mutex>

#include "cli/partition_request.hpp"
#include "cli/replay/tez_output.hpp"
#include "conf/table/fetch.hpp"
#include "index_format/map_output.hpp"
#include "os/buffer.hpp"
#include "os/error.hpp"
#include "os/random.hpp"
#include "task_runner/engine/reduce/shuffle.hpp"
#include "task_runner/engine/reduce/sorted_values.hpp"
#include "task_runner/plan/engine_options.hpp"

namespace faro::cli {
namespace {

constexpr std::size_t secret_size = 32;
constexpr std::size_t value_sort_memory = std::size_t{8} << 20;
constexpr std::string_view user = "faro";

/// The maps are numbered afresh, since the ids of the local runner and of Tez are not MapReduce's.
shuffle_protocol::TaskAttemptId served_id(const shuffle_protocol::JobId& job, std::size_t map) {
  return {.job = job, .task = static_cast<std::uint32_t>(map)};
}

/// Announces every map as finished, at once.
class FinishedMaps final : public fetcher::MapEvents {
 public:
  FinishedMaps(const shuffle_protocol::JobId& job, std::size_t maps, const std::string& server) {
    for (std::size_t map = 0; map < maps; ++map)
      events_.push_back({.attempt = served_id(job, map), .server = server});
  }

  std::vector<fetcher::MapEvent> next(std::stop_token stop) override {
    if (!events_.empty()) return std::exchange(events_, {});
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait(lock, std::move(stop), [] { return false; });
    return {};
  }
  void report_fetch_failure(const shuffle_protocol::TaskAttemptId& /*map*/,
                            const std::string& /*cause*/) override {}

 private:
  std::vector<fetcher::MapEvent> events_;
};

/// Checks the output, and returns the files to serve: its own, or for Tez a converted copy in scratch space.
shuffle_handler::OutputPaths checked_files(const CountedOutput& output,
                                           std::span<const std::uint32_t> partitions,
                                           const index_format::Expectation& expected, StandaloneTask& task) {
  shuffle_handler::OutputPaths paths{.data = output.data, .index = output.index};
  auto data = std::make_shared<const os::File>(os::File::open(paths.data));
  index_format::SpillRecord index = index_format::read_index(paths.index);
  if (is_tez_output(*data, index)) {
    paths.data = fmt::format("{}/map-{}.out", task.scratch().next_folders().front(), output.map);
    paths.index = paths.data + std::string(index_format::index_suffix);
    convert_tez_output(*data, index, partitions, expected.format, paths.data);
    // Messages still name the user's file.
    data = std::make_shared<const os::File>(os::Descriptor(::open(paths.data.c_str(), O_RDONLY | O_CLOEXEC)),
                                            output.data);
    index = index_format::read_index(paths.index);
  }
  for (const std::uint32_t partition : partitions) {
    index_format::check_segment(data, partition, index.at(partition), expected);
    task.status().keep_alive();
  }
  return paths;
}

}  // namespace

ReplayServer::ReplayServer(const JobOutputs& outputs, std::span<const std::uint32_t> partitions,
                           const task_runner::SortSpec& spec, const conf::Settings& settings,
                           StandaloneTask& task)
    : spec_(spec),
      settings_(settings),
      task_(task),
      job_(shuffle_protocol::JobId::parse(outputs.job).value_or(shuffle_protocol::JobId{1, 1})),
      maps_(outputs.maps.size()),
      secret_(os::random_bytes(secret_size)) {
  const bool checks_order = settings.get_if_set(conf::fetch.check_order).value_or(true);
  const index_format::Expectation expected{
      .format = spec.format, .types = spec.types, .order = checks_order ? spec.order : nullptr};
  shuffle_handler::EmbeddedServer::Options options{.local_dirs = {task.scratch().folders().front()},
                                                   .job = job_,
                                                   .user = std::string(user),
                                                   .secret = secret_};
  for (std::size_t map = 0; map < maps_; ++map) {
    options.listed_outputs[shuffle_protocol::map_output_folder(user, served_id(job_, map))] =
        checked_files(outputs.maps[map], partitions, expected, task);
  }
  server_.emplace(options);
}

void ReplayServer::feed(const std::function<void(const fetcher::ShuffleInput&)>& reduce) const {
  FinishedMaps events(job_, maps_, fmt::format("127.0.0.1:{}", server_.value().port()));
  reduce({.job = job_, .secret = secret_, .maps = maps_, .events = events, .maps_can_run_again = false});
}

void ReplayServer::merge(std::uint32_t partition, std::optional<task_runner::ValueSortOptions> value_sort,
                         const std::function<void(std::span<const Record>)>& take) const {
  const os::Buffer memory(shuffle_memory(settings_));
  task_runner::ShuffleOptions options = task_runner::shuffle_options(settings_);
  options.checks_order = false;  // The constructor has checked it.
  feed([&](const fetcher::ShuffleInput& input) {
    const auto merged = task_runner::shuffle({.options = options,
                                              .input = input,
                                              .partition = partition,
                                              .spec = spec_,
                                              .memory = memory.bytes(),
                                              .scratch = task_.scratch(),
                                              .status = task_.status()});
    std::unique_ptr<RecordSource> in_order;
    if (value_sort) {
      in_order = task_runner::with_sorted_values(*merged, {.spec = spec_,
                                                           .by_text = value_sort->by_text,
                                                           .memory = value_sort_memory,
                                                           .scratch = task_.scratch(),
                                                           .status = task_.status()});
    }
    RecordSource& source = in_order ? *in_order : *merged;
    for (auto records = source.next(); !records.empty(); records = source.next()) take(records);
  });
}

}  // namespace faro::cli
