#include "task_runner/task/skipping/skipping_stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conf/table/skipping.hpp"
#include "task_runner/task/skipping/skip_files.hpp"

namespace faro::task_runner {
namespace {

using namespace std::chrono_literals;

bool is_map(const TaskEnvironment& environment) {
  return environment.attempt.type == shuffle_protocol::TaskType::map;
}

std::string place_in(ItemStore& store, std::uint64_t item, const SkippingStage::PlaceOf& place_of) {
  const std::uint64_t offset = store.offset_of(item);
  std::string_view frames = store.frames().read(offset);
  return place_of(item, take_frame(frames));
}

}  // namespace

SkippingStage::SkippingStage(const JobRecipe& recipe, const TaskEnvironment& environment, Stage stage)
    : recipe_(recipe),
      environment_(environment),
      is_map_(is_map(environment)),
      process_(recipe, environment, std::move(stage)) {}

FrameStore SkippingStage::new_store() const { return {environment_.scratch, recipe_.sort.format}; }

bool SkippingStage::run_on_all(StageFeed& feed) {
  output_ = new_store();
  const StageResult result = process_.run(feed, &*output_, recipe_.skip.timeout);
  if (result.verdict != Verdict::passed) {
    output_.reset();
    last_error_ = result.error;
    if (!first_error_) first_error_ = result.error;
    has_hung_ = has_hung_ || result.verdict == Verdict::hung;
    return false;
  }
  for (const auto& [group, values] : result.counters) {
    for (const auto& [name, value] : values)
      environment_.status.count(group, name, static_cast<std::uint64_t>(value));
  }
  return true;
}

std::uint64_t SkippingStage::run_skipping(StageFeed& feed, const PlaceOf& place_of) {
  StoredInput input(feed, new_store(), environment_.status);
  const std::uint64_t items = input.store.items();
  BadItemSearch search({.most_adjacent = (is_map_ ? recipe_.skip.map : recipe_.skip.reduce).most_adjacent,
                        .most_skipped = recipe_.skip.most_for_task(items),
                        .most_without_baseline = SkipOptions::few_records});
  constexpr int most_fruitless_searches = 3;
  int fruitless = 0;
  for (bool has_passed = !first_error_ && run_remaining(input, search); !has_passed;) {
    const std::size_t before = search.skipped().size();
    search_runs(input, search, place_of);
    has_passed = run_remaining(input, search);
    if (!has_passed && search.skipped().size() == before && ++fruitless == most_fruitless_searches)
      throw os::Error(last_error_ + "\n  Skipping does not help: no record makes the failure repeat.");
  }
  if (search.skipped().empty()) return 0;

  SkipNotes notes{.is_map = is_map_, .skipped = search.skipped().size(), .items = items};
  notes.cause = first_error_.value_or("");
  for (const std::uint64_t item : search.skipped()) {
    if (notes.places.size() == SkipNotes::most_places) break;
    notes.places.push_back(place_in(input.store, item, place_of));
  }
  const std::uint64_t records = save_skipped(recipe_.skip, environment_, input, search.skipped());
  leave_notes(recipe_.skip, environment_, notes);
  environment_.status.count(is_map_ ? "MAP_SKIPPED_RECORDS" : "REDUCE_SKIPPED_RECORDS", records);
  if (!is_map_) environment_.status.count("REDUCE_SKIPPED_GROUPS", notes.skipped);
  return records;
}

bool SkippingStage::run_remaining(StoredInput& input, const BadItemSearch& search) {
  std::vector<SelectionFeed::Run> runs;
  runs.reserve(input.runs.size());
  for (const RunItems& run : input.runs) runs.push_back({run.start, search.remaining(run.items)});
  SelectionFeed feed(input.store, std::move(runs), &environment_.status);
  return run_on_all(feed);
}

void SkippingStage::search_runs(StoredInput& input, BadItemSearch& search, const PlaceOf& place_of) {
  environment_.status.set_message("looking for bad records");
  for (const RunItems& run : input.runs) {
    const auto failure = search.search(run.items, [&](const ItemSelection& selection, Patience patience) {
      return probe(input.store, run.start, selection, patience);
    });
    if (failure) throw os::Error(last_error_ + explain(*failure, input.store, place_of));
  }
  environment_.status.set_message("");
}

Verdict SkippingStage::probe(ItemStore& store, RunStart start, const ItemSelection& selection,
                             Patience patience) {
  std::chrono::milliseconds limit = recipe_.skip.timeout;
  // Waiting for the whole timeout at each halving would take hours.
  if (has_hung_ && patience == Patience::short_wait) limit = std::min(limit, 500ms + 4 * longest_silence_);
  SelectionFeed feed(store, {{start, selection}});
  const StageResult result = process_.run(feed, nullptr, limit);
  if (result.verdict == Verdict::passed)
    longest_silence_ = std::max(longest_silence_, result.longest_silence);
  has_hung_ = has_hung_ || result.verdict == Verdict::hung;
  return result.verdict;
}

std::string SkippingStage::explain(const SearchFailure& failure, ItemStore& store,
                                   const PlaceOf& place_of) const {
  using Kind = SearchFailure::Kind;
  const std::string start =
      fmt::format("\n  Skipping does not help: the {} ", is_map_ ? "mapper" : "reducer");
  if (failure.kind == Kind::nothing_passes)
    return start + "failed on every part of its input that was tried.";
  if (failure.kind == Kind::unreliable) return start + "failed on input that it had taken before.";
  if (failure.kind == Kind::too_many)
    return too_many_bad(is_map_, recipe_.skip.most_for_task(store.items()), store.items());
  const std::string first = place_in(store, failure.items.begin, place_of);
  const std::string last = place_in(store, failure.items.end - 1, place_of);
  return start +
         fmt::format("fails only on {} together. These two span {}, more than {} allows:\n    {}\n    {}",
                     is_map_ ? "records" : "groups", failure.items.size(),
                     is_map_ ? conf::skipping.max_records.name : conf::skipping.max_groups.name, first, last);
}

void SkippingStage::write_output(RecordSink& out) {
  FrameStore& output = output_.value();
  std::vector<Record> batch;
  for (std::uint64_t offset = 0; offset < output.size();) {
    std::string_view frames = output.read(offset);
    offset += frames.size();
    while (!frames.empty()) {
      environment_.status.keep_alive();
      out.write_views(take_batch(frames, batch));
    }
  }
  output_.reset();
}

void count_processed(const JobRecipe& recipe, const TaskEnvironment& environment) {
  const bool of_map = is_map(environment);
  if (!(of_map ? recipe.skip.map : recipe.skip.reduce).counts_processed) return;
  Counters counters = environment.status.snapshot().counters;
  const std::int64_t processed =
      counters[std::string(counter_group::task)][of_map ? "MAP_INPUT_RECORDS" : "REDUCE_INPUT_GROUPS"];
  environment.status.count("SkippingTaskCounters", of_map ? "MapProcessedRecords" : "ReduceProcessedGroups",
                           static_cast<std::uint64_t>(processed));
}

}  // namespace faro::task_runner
