// Benchmarks the transfer of one partition from map outputs in the page cache to a reduce's memory. The
// baseline reads the files directly.

#include <benchmark/benchmark.h>

#include <filesystem>

#include "fetcher/fetcher.hpp"
#include "fetcher/map_files.hpp"
#include "index_format/spill_record.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "shuffle_handler/embedded_server.hpp"

namespace faro::benchmarks {
namespace {

constexpr std::size_t maps = 20;
constexpr shuffle_protocol::JobId job{.cluster = 1, .number = 1};

struct NoEvents final : fetcher::MapEvents {
  std::vector<fetcher::MapEvent> next(std::stop_token /*stop*/) override { return {}; }
  void report_fetch_failure(const fetcher::TaskAttemptId& /*map*/, const std::string& /*cause*/) override {}
};

/// Writes map outputs of filler bytes, which is enough because neither the server nor a fetcher parses a
/// segment.
std::vector<fetcher::WantedOutput> write_outputs(const std::string& local_dir, std::size_t size) {
  const index_format::SpillRecord index{{.start_offset = 0, .raw_length = size - 4, .part_length = size}};
  std::vector<fetcher::WantedOutput> outputs;
  for (std::uint32_t task = 0; task < maps; ++task) {
    const fetcher::TaskAttemptId map{.job = job, .type = shuffle_protocol::TaskType::map, .task = task};
    const std::string folder = local_dir + "/" + shuffle_protocol::map_output_folder("bench", map);
    os::make_directories(folder);
    os::replace_file(folder + "/file.out", std::string(size, 'x'));
    os::replace_file(folder + "/file.out.index", index_format::encode_index(index));
    outputs.push_back({map, folder});
  }
  return outputs;
}

/// The argument is the size of a segment.
void serve(benchmark::State& state, bool over_http) {
  std::vector<char> memory(static_cast<std::size_t>(state.range(0)));
  const auto local_dir = os::LockedFolder::create(std::filesystem::temp_directory_path(), "faro-bench-");
  const shuffle_handler::EmbeddedServer server(
      {.local_dirs = {local_dir.path()}, .job = job, .user = "bench", .secret = "secret"});
  const fetcher::Batch batch{"127.0.0.1:" + std::to_string(server.port()),
                             write_outputs(local_dir.path(), memory.size())};
  NoEvents events;
  fetcher::MapFiles files(maps, 0);
  const auto source = over_http ? fetcher::http_fetcher({}, {job, "secret", maps, events}, 0, {})
                                : fetcher::local_fetcher(files, 0);
  const auto receive = [&](const fetcher::MapOutput& /*output*/, os::ByteSource& stored) {
    for (std::span<char> rest = memory; !rest.empty();) rest = rest.subspan(stored.read(rest));
  };
  while (state.KeepRunning()) source->fetch(batch, receive, {});
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(maps * memory.size()));
}

BENCHMARK_CAPTURE(serve, http, true)->Arg(4 << 10)->Arg(4 << 20)->UseRealTime();
BENCHMARK_CAPTURE(serve, limit_read, false)->Arg(4 << 10)->Arg(4 << 20)->UseRealTime();

}  // namespace
}  // namespace faro::benchmarks
