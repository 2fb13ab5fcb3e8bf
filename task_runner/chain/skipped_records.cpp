#include "task_runner/chain/skipped_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "conf/table/skipping.hpp"
#include "storage/path.hpp"
#include "task_runner/task/full_disk.hpp"

namespace faro::task_runner {
namespace {

using shuffle_protocol::TaskAttemptId;
using shuffle_protocol::TaskType;
using storage::joined;

std::uint64_t task_counter(const Counters& counters, std::string_view name) {
  const auto group = counters.find(counter_group::task);
  if (group == counters.end()) return 0;
  const auto counter = group->second.find(name);
  return counter == group->second.end() ? 0 : static_cast<std::uint64_t>(counter->second);
}

std::uint64_t processed_items(bool is_map, const Counters& counters) {
  return task_counter(counters, is_map ? "MAP_INPUT_RECORDS" : "REDUCE_INPUT_GROUPS");
}

/// The notes of one attempt of each task. A map whose output was lost has been committed twice, and the
/// records that its earlier attempt saved are removed.
std::vector<SkipNotes> take_notes(const std::string& output, OutputFiles& files) {
  const std::string folder = joined(output, skip_notes_folder);
  std::map<std::string, TaskAttemptId> latest;
  std::vector<std::string> outdated;
  for (const std::string& name : files.names_in(folder)) {
    std::optional<TaskAttemptId> id = TaskAttemptId::parse(name);
    if (!id) continue;
    const auto [known, is_first] = latest.emplace(id->task_id(), *id);
    if (is_first) continue;
    if (known->second.attempt < id->attempt) std::swap(known->second, *id);
    outdated.push_back(id->to_string());
  }
  for (const std::string& name : outdated)
    files.remove_tree(joined(joined(output, skipped_records_folder), name));
  std::vector<SkipNotes> notes;
  notes.reserve(latest.size());
  for (const auto& [task, id] : latest)
    notes.push_back(deserialize<SkipNotes>(files.read(joined(folder, id.to_string()))));
  if (!notes.empty()) files.remove_tree(folder);
  return notes;
}

/// The notes of all maps or all reduces, with the items of the tasks that skipped none.
SkipNotes total_of(bool is_map, const std::vector<SkipNotes>& notes, const Counters& counters) {
  SkipNotes total{.is_map = is_map};
  for (const SkipNotes& of_task : notes)
    if (of_task.is_map == is_map) total.add(of_task);
  // A cluster may have lost the counters.
  total.items = std::max(total.items, processed_items(is_map, counters) + total.skipped);
  return total;
}

void move_saved(const std::string& from_output, const std::string& to, OutputFiles& files) {
  const std::string from = joined(from_output, skipped_records_folder);
  for (const std::string& name : files.names_in(from)) files.move(joined(from, name), joined(to, name));
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

/// Only the error's text reaches the driver from every backend.
bool may_be_a_records_fault(const JobPlan& plan, const AttemptRecord& attempt) {
  const std::string_view first_line = std::string_view(attempt.error).substr(0, attempt.error.find('\n'));
  if (tells_of_full_disk(attempt.error)) return false;
  if (contains(first_line, "imed out after")) return true;
  if (plan.job.rules.runs_commands) {
    return (first_line.starts_with("the mapper ") || first_line.starts_with("the reducer ")) &&
           contains(first_line, "` failed with ");
  }
  const auto is_named = [&](const MapInput& input) {
    return std::ranges::any_of(input, [&](const FileSplit& split) {
      return !split.path.empty() && contains(first_line, os::printable(split.path));
    });
  };
  return !first_line.starts_with("cannot ") && !contains(first_line, "signal 9") &&
         !contains(first_line, "fetch") && std::ranges::none_of(plan.maps, is_named);
}

}  // namespace

void SkippedRecords::check_folder(const JobPlan& plan, OutputFiles& files) {
  const std::string folder = skip_options(plan.job, plan.tasks).folder;
  try {
    if (!folder.empty()) files.names_in(files.resolve(folder));
  } catch (const os::Error& error) {
    plan.tasks.settings.refuse(conf::skipping.folder, error.what());
  }
}

void SkippedRecords::gather(const JobPlan& plan, const Output& output, OutputFiles& files,
                            JobResult& result) {
  if (plan.tasks.sample) return;
  if (const SkipOptions options = skip_options(plan.job, plan.tasks); options.is_on()) {
    const std::vector<SkipNotes> notes = take_notes(output.folder, files);
    for (const bool is_map : {true, false}) {
      const SkipNotes total = total_of(is_map, notes, result.counters);
      if (total.skipped == 0) continue;
      if (const std::uint64_t allowed = options.most_for_job(total.items); total.skipped > allowed)
        throw os::Error(total.cause + too_many_bad(is_map, allowed, total.items));
      notes_.push_back(total);
      options_ = options;
    }
  }
  if (notes_.empty()) return;
  if (!previous_folder_.empty())
    move_saved(previous_folder_, joined(output.folder, skipped_records_folder), files);
  previous_folder_ = output.folder;
  if (!output.final_path.empty()) finish(output, files, result);
}

void SkippedRecords::finish(const Output& output, OutputFiles& files, JobResult& result) const {
  const std::string usual = joined(output.final_path, skipped_records_folder);
  const std::string wanted = options_.folder.empty() ? usual : files.resolve(options_.folder);
  if (wanted != usual) {
    const bool is_in_output = (wanted + "/").starts_with(output.final_path + "/");
    move_saved(output.folder, is_in_output ? output.folder + wanted.substr(output.final_path.size()) : wanted,
               files);
  }
  for (const std::string& folder :
       {joined(output.folder, skipped_records_folder), joined(output.folder, "_logs")}) {
    if (files.names_in(folder).empty()) files.remove_tree(folder);
  }
  for (const SkipNotes& notes : notes_)
    result.warnings.push_back(notes.describe(options_.saves ? wanted : ""));
}

EarlySkipCheck::EarlySkipCheck(const JobPlan& plan) : options_(skip_options(plan.job, plan.tasks)) {
  for (const MapInput& input : plan.maps) total_bytes_ += size_of(input);
}

void EarlySkipCheck::add(const MapInput& input, const Counters& counters) {
  has_any_passed_ = has_any_passed_ || processed_items(true, counters) > 0;
  if (has_any_passed_ || !options_.map.is_on()) return;
  skipped_bytes_ += size_of(input);
  skipped_records_ += task_counter(counters, "MAP_SKIPPED_RECORDS");
  if (skipped_records_ <= SkipOptions::few_records || skipped_bytes_ <= options_.most_for_task(total_bytes_))
    return;
  throw os::Error(fmt::format(
      "the mapper has failed on each of its first {} records, which is too many to skip. The limit is {}.",
      skipped_records_, conf::skipping.max_percent.name));
}

void advise_on_skipping(const JobPlan& plan, JobResult& result) {
  if (result.outcome != JobResult::Outcome::failed) return;
  const auto last = std::ranges::find_if(result.attempts, [&](const AttemptRecord& attempt) {
    return attempt.state == AttemptRecord::State::failed &&
           result.error.starts_with(task_name(attempt.id) + " failed") &&
           contains(result.error, attempt.error.substr(0, attempt.error.find('\n')));
  });
  if (last == result.attempts.end() || !may_be_a_records_fault(plan, *last)) return;
  const SkipOptions options = skip_options(plan.job, plan.tasks);
  const bool is_map = last->id.type == TaskType::map;
  if (is_map ? !plan.job.map || options.map.is_on() : !plan.job.reduce || options.reduce.is_on()) return;
  result.error +=
      fmt::format("\n  If a few bad {} are the cause, -D {}=1 skips them.", is_map ? "records" : "groups",
                  is_map ? conf::skipping.max_records.name : conf::skipping.max_groups.name);
}

}  // namespace faro::task_runner
