#include "shuffle_handler/reply/output_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "shuffle_handler/store/disk_work.hpp"

namespace faro::shuffle_handler {
namespace {

using Answers = std::vector<DiskWork::Answer>;
using namespace std::chrono_literals;

/// A local dir that has not answered a search in this time is marked as slow. An output that a later dir has
/// is then served without waiting for it.
constexpr auto slow_disk_time = 100ms;
constexpr int tries_without_descriptors = 100;

bool has_index(const DiskWork::Answer& answer) { return !answer.failure && answer.output.index_file; }
bool has_data(const DiskWork::Answer& answer) { return !answer.failure && answer.output.data; }

/// Empty while a file has not been found, or an earlier local dir that is not slow has yet to answer.
std::optional<MapOutput> take_output(Answers& answers) {
  const auto index = std::ranges::find_if(answers, has_index);
  const auto data = std::ranges::find_if(answers, has_data);
  if (index == answers.end() || data == answers.end()) return std::nullopt;
  const auto is_awaited = [](const DiskWork::Answer& answer) {
    return !answer.is_done && !answer.disk->is_slow();
  };
  if (std::any_of(answers.begin(), std::max(index, data), is_awaited)) return std::nullopt;
  index->output.data = data->output.data;
  return std::move(index->output);
}

MapOutput open_listed(Disk& disk, const OutputPaths& paths) {
  MapOutput output;
  output.index_file = std::make_unique<const OutputFile>(os::File::open(paths.index), disk);
  output.data = std::make_shared<const OutputFile>(os::File::open(paths.data), disk);
  return output;
}

/// Runs on a disk thread.
MapOutput open_output(ServerState& server, Disk& disk, const std::string& folder, const std::string& owner) {
  const ListedOutputs& listed = server.options.listed_outputs;
  const auto paths = listed.find(folder);
  MapOutput output =
      paths != listed.end() ? open_listed(disk, paths->second) : MapOutput::open(disk, folder, owner);
  if (!output.index_file) return output;
  output.index = server.cache.find_index(folder, *output.index_file);
  if (!output.index)
    output.check_index(server.checked_indexes, server.cache.has_room_for(*output.index_file));
  return output;
}

std::shared_ptr<OutputReads> new_planner(ServerState& server, const Authenticated& fetch,
                                         const MapOutput& output) {
  const std::uint64_t partitions = std::max<std::uint64_t>(1, output.partitions());
  // Tez's broadcast edges have one partition, which every task of the next vertex fetches.
  const bool may_be_broadcast = server.options.dialect == shuffle_protocol::Dialect::tez && partitions == 1;
  const ReadPlanner::Options options{
      .window = {.partitions = partitions, .max_size = server.options.transfer.readahead_bytes},
      .drops_pages = server.options.transfer.manage_os_cache && !may_be_broadcast};
  // Partitions that are sent in random order make up to a quarter as many separate ranges. A cache that has
  // no room for the index has none for a long history either.
  const std::uint64_t ranges =
      std::clamp<std::uint64_t>(std::bit_floor(partitions / 2), 4, output.index ? 512 : 16);
  return std::make_shared<OutputReads>(
      server.planners.find(fetch.job->folder, fetch.outputs_folder, options, Clock::now()),
      FileHistory(output.data->version().content.size, ranges));
}

Task<MapOutput> ask_disks(EventLoop& loop, ServerState& server, const Job& job, const std::string& folder) {
  DiskWork work(loop);
  const std::string owner = server.options.check_owner ? job.user : "";
  for (Disk& disk : server.disks) {
    work.start(disk, [&server, &disk, folder, owner](MapOutput& found) {
      found = open_output(server, disk, folder, owner);
    });
  }

  const Clock::time_point deadline = Clock::now() + server.options.timeouts.disk;
  Clock::time_point slow_at = Clock::now() + slow_disk_time;
  for (;;) {
    const Clock::time_point now = Clock::now();
    if (now >= slow_at) {
      for (const DiskWork::Answer& answer : work.answers()) {
        if (!answer.is_done) answer.disk->mark_slow();
      }
      slow_at = now + slow_disk_time;
    }
    if (std::optional<MapOutput> output = take_output(work.answers())) co_return std::move(*output);
    if (now >= deadline || std::ranges::all_of(work.answers(), &DiskWork::Answer::is_done)) break;
    co_await work.wait(slow_at);
  }
  co_await work.finish(deadline);
  throw OutputMissing(
      fmt::format("no local dir has {}/{}", os::printable(folder),
                  std::ranges::any_of(work.answers(), has_index) ? "file.out" : "file.out.index"));
}

}  // namespace

Task<std::shared_ptr<const MapOutput>> search_disks(EventLoop& loop, ServerState& server,
                                                    const Authenticated& fetch, std::string folder) {
  for (int tries = 1;; ++tries) {
    try {
      MapOutput found = co_await ask_disks(loop, server, *fetch.job, folder);
      found.planner = server.cache.find_planner(folder, found);
      if (!found.planner) found.planner = new_planner(server, fetch, found);
      if (found.has_cold_index) found.planner->on_cold_index();
      auto output = std::make_shared<const MapOutput>(std::move(found));
      // The two files were opened one after the other, so they are a pair only if neither has changed since.
      if (output->is_current()) {
        server.cache.insert(std::move(folder), output, Clock::now());
        co_return output;
      }
      if (tries > 2)
        throw os::CorruptData(fmt::format("the files in {} keep changing", os::printable(folder)));
    } catch (const os::IoError& failure) {
      if (!lacks_descriptors(failure) || tries >= tries_without_descriptors) throw;
      server.cache.close_all(Clock::now());
    }
    co_await loop.sleep(10ms);
  }
}

}  // namespace faro::shuffle_handler
