#include "cli/replay/job_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "conf/text.hpp"
#include "index_format/spill_record.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "shuffle_protocol/fields.hpp"

namespace faro::cli {
namespace {

namespace fs = std::filesystem;

/// The attempts of each map, from the first to the last.
using Attempts = std::map<std::uint32_t, std::vector<FoundOutput>>;

constexpr std::size_t most_named = 10;

/// Collects the maps that lack an output. A count may be huge, so only the first few are kept.
class MissingMaps {
 public:
  void add(std::uint64_t map, std::string_view cause) {
    if (++count_ <= most_named) lines_ += fmt::format("\n  map {}: {}", map, cause);
  }

  /// Adds the maps from `first` up to `end`, which have left nothing.
  void add_absent(std::uint64_t first, std::uint64_t end, std::string_view cause) {
    for (; first < end && count_ < most_named; ++first) add(first, cause);
    count_ += end - std::min(first, end);
  }

  [[nodiscard]] std::string message(const std::string& folder, std::uint64_t total) const {
    if (count_ == 0) return {};
    return fmt::format("{} is missing {} of the job's {} maps{}{}", os::printable(folder), count_, total,
                       lines_,
                       count_ > most_named ? fmt::format("\n  and {} more", count_ - most_named) : "");
  }

 private:
  std::uint64_t count_ = 0;
  std::string lines_;
};

std::string why_not_whole(const FoundOutput& output) {
  if (!output.data.empty()) return os::printable(output.data) + " has no file.out.index";
  if (!output.index.empty()) return os::printable(output.index) + " has no file.out";
  return fmt::format("its attempt left no file.out, only {}", os::printable(output.place));
}

/// `jobs` has a path for each job's id.
void require_one_job(const std::string& folder, const std::map<std::string, std::string>& jobs) {
  if (jobs.size() < 2) return;
  std::string lines;
  std::size_t named = 0;
  for (const auto& [job, place] : jobs) {
    if (++named <= most_named) lines += fmt::format("\n  {}: {}", os::printable(job), os::printable(place));
  }
  throw os::BadSettings(fmt::format("{} holds the map outputs of {} jobs. Name the folder of one.{}",
                                    os::printable(folder), jobs.size(), lines));
}

void add_jobs(const FoundFiles& found, std::map<std::string, std::string>& jobs) {
  for (const FoundOutput& output : found.outputs) {
    if (output.name && output.has_files()) jobs.try_emplace(output.name->job, output.place);
  }
}

Attempts attempts_of(const std::string& job, const FoundFiles& found) {
  Attempts attempts;
  for (const FoundOutput& output : found.outputs) {
    if (output.name && output.name->job == job) attempts[output.name->map].push_back(output);
  }
  for (auto& [map, outputs] : attempts)
    std::ranges::stable_sort(outputs, {},
                             [](const FoundOutput& output) { return output.name.value().attempt; });
  return attempts;
}

/// The last number in a path, as in maps/map7/file.out.
std::optional<std::uint32_t> last_number(std::string_view path) {
  constexpr std::string_view digits = "0123456789";
  path = path.substr(0, path.find_last_of(digits) + 1);
  return shuffle_protocol::parse_decimal<std::uint32_t>(path.substr(path.find_last_not_of(digits) + 1));
}

/// Takes each output for a map of its own. Where each path has its own number, counted from 0 or 1, those are
/// the maps' numbers, so that a gap shows.
Attempts unnamed_attempts(const std::string& folder, const FoundFiles& found) {
  Attempts numbered;
  Attempts in_order;
  for (const FoundOutput& output : found.outputs) {
    in_order[static_cast<std::uint32_t>(in_order.size())] = {output};
    if (const auto number = last_number(output.place.substr(folder.size()))) numbered[*number] = {output};
  }
  if (numbered.size() != in_order.size() || numbered.begin()->first > 1) return in_order;
  Attempts from_zero;
  for (const auto& [number, outputs] : numbered) from_zero[number - numbered.begin()->first] = outputs;
  return from_zero;
}

bool have_one_index(const FoundOutput& one, const FoundOutput& other) {
  return os::read_file(one.index, index_format::max_index_size) ==
         os::read_file(other.index, index_format::max_index_size);
}

/// Null if no attempt is whole. An attempt that failed may have left a whole file with only some of its
/// records, and the attempt that replaced it has a higher number.
const FoundOutput* last_whole(std::uint32_t map, const std::vector<FoundOutput>& attempts) {
  const auto last = std::ranges::find_if(attempts.rbegin(), attempts.rend(), &FoundOutput::is_whole);
  if (last == attempts.rend()) return nullptr;
  bool is_in_doubt = std::any_of(attempts.rbegin(), last, std::mem_fn(&FoundOutput::has_files));
  for (const FoundOutput& other : attempts) {
    if (&other == &*last || !other.is_whole() || have_one_index(other, *last)) continue;
    if (other.name.value().attempt == last->name.value().attempt) {
      throw os::BadSettings(fmt::format("{} has two outputs that differ. Keep one of them.\n  {}\n  {}",
                                        os::printable(last->name.value().text), os::printable(other.data),
                                        os::printable(last->data)));
    }
    is_in_doubt = true;
  }
  if (is_in_doubt) {
    fmt::print(stderr, "faro: warning: the attempts of map {} differ, and the last whole one is used: {}\n",
               map, os::printable(last->data));
  }
  return &*last;
}

JobOutputs bare_outputs(const std::string& folder, const FoundFiles& found,
                        std::optional<std::uint64_t> maps) {
  std::map<std::string, std::string> jobs;
  add_jobs(found, jobs);
  for (const FoundOutput& output : found.outputs) {
    if (!output.name && !jobs.empty()) jobs.try_emplace("one with no id in its paths", output.place);
  }
  require_one_job(folder, jobs);
  FoundFiles unnamed;
  std::ranges::copy_if(found.outputs, std::back_inserter(unnamed.outputs),
                       [](auto& one) { return !one.name; });
  if (jobs.empty() && unnamed.outputs.empty()) refuse_empty_folder(folder);
  JobOutputs outputs{.folder = folder, .job = jobs.empty() ? "" : jobs.begin()->first};
  const Attempts attempts =
      jobs.empty() ? unnamed_attempts(folder, unnamed) : attempts_of(outputs.job, found);
  const auto& [last_map, its_attempts] = *attempts.rbegin();
  const std::uint64_t total = maps.value_or(std::uint64_t{last_map} + 1);
  if (last_map >= total) {
    throw os::BadSettings(fmt::format("mapreduce.job.maps is {}, but {} is of map {}, counted from 0", total,
                                      os::printable(its_attempts.back().place), last_map));
  }
  MissingMaps missing;
  std::uint64_t next = 0;
  for (const auto& [map, of_map] : attempts) {
    missing.add_absent(std::exchange(next, std::uint64_t{map} + 1), map, "no attempt of it is there");
    if (const FoundOutput* const output = last_whole(map, of_map)) {
      outputs.maps.push_back({.map = map, .data = output->data, .index = output->index});
    } else {
      missing.add(map, why_not_whole(of_map.back()));
    }
  }
  missing.add_absent(next, total, "no attempt of it is there");
  outputs.missing = missing.message(folder, total);
  if (!maps && outputs.missing.empty()) {
    fmt::print(stderr, "faro: found {} map{} in {}. To check that total, set mapreduce.job.maps.\n", total,
               total == 1 ? "" : "s", os::printable(folder));
  }
  return outputs;
}

/// The id of the attempt that counted, or nothing if the recording names none.
std::string counted_attempt(const JobOutputs& outputs, std::uint32_t map) {
  constexpr std::size_t longest_id = 1024;
  const auto& listed = outputs.description.value().attempts;
  if (const auto attempt = listed.find(map); attempt != listed.end()) return attempt->second;
  const fs::path note = fs::path(outputs.description_path).parent_path() /
                        task_runner::recorded_map_folder(map) / task_runner::counted_file;
  return os::exists(note) ? std::string(conf::trimmed(os::read_file(note, longest_id))) : "";
}

}  // namespace

JobOutputs recorded_outputs(const std::string& description_path, const FoundFiles& found) {
  JobOutputs outputs{.folder = fs::path(description_path).parent_path(),
                     .description = task_runner::read_description(description_path),
                     .description_path = description_path};
  const task_runner::RecordingDescription& description = *outputs.description;
  outputs.job = description.job;
  std::map<std::string, std::string> jobs{{outputs.job, outputs.folder}};
  add_jobs(found, jobs);
  require_one_job(outputs.folder, jobs);

  Attempts attempts = attempts_of(outputs.job, found);
  if (!attempts.empty() && attempts.rbegin()->first >= description.maps) {
    throw os::CorruptData(fmt::format("{} is damaged: it gives the job {} maps, but there is {}",
                                      os::printable(description_path), description.maps,
                                      os::printable(attempts.rbegin()->second.back().place)));
  }
  for (const auto& [map, attempt] : description.attempts) attempts.try_emplace(map);
  for (const std::uint32_t map : description.left_out) attempts.try_emplace(map);
  const std::string_view absent = description.outcome == "failed"
                                      ? "no attempt of it had succeeded when the job failed"
                                      : "the recording has no finished attempt of it";
  MissingMaps missing;
  std::uint64_t next = 0;
  for (const auto& [map, of_map] : attempts) {
    missing.add_absent(std::exchange(next, std::uint64_t{map} + 1), map, absent);
    if (description.left_out.contains(map)) continue;
    const std::string id = counted_attempt(outputs, map);
    const auto output = std::ranges::find(of_map, id, [](auto& one) { return one.name.value().text; });
    if (output == of_map.end()) {
      missing.add(map, id.empty() ? absent : os::printable(id) + " counted, and its files are not there");
    } else if (!output->is_whole()) {
      missing.add(map, why_not_whole(*output));
    } else {
      outputs.maps.push_back({.map = map, .data = output->data, .index = output->index});
    }
  }
  missing.add_absent(next, description.maps, absent);
  outputs.missing = missing.message(outputs.folder, description.maps);
  return outputs;
}

JobOutputs job_outputs_in(const std::string& folder, std::optional<std::uint64_t> maps) {
  const FoundFiles found = find_map_files(folder);
  if (const auto description = enclosing_description(folder)) {
    throw os::BadSettings(fmt::format("{} is only one map of a recording. Name the job's folder: {}",
                                      os::printable(folder),
                                      os::printable(fs::path(*description).parent_path().native())));
  }
  if (found.descriptions.size() > 1) {
    std::map<std::string, std::string> jobs;
    for (const std::string& path : found.descriptions)
      jobs.try_emplace(task_runner::read_description(path).job, fs::path(path).parent_path());
    require_one_job(folder, jobs);
  }
  JobOutputs outputs = found.descriptions.empty() ? bare_outputs(folder, found, maps)
                                                  : recorded_outputs(found.descriptions.front(), found);
  if (!outputs.missing.empty()) throw os::Error(outputs.missing);
  if (outputs.description && !outputs.description->left_out.empty()) {
    fmt::print(stderr, "faro: warning: the job went on without {} of its maps, and so does its recording\n",
               outputs.description->left_out.size());
  }
  outputs.folder = folder;
  return outputs;
}

}  // namespace faro::cli
