#include "task_runner/chain/chain.hpp"

#include "conf/secrets.hpp"
#include "conf/table/jobs.hpp"
#include "os/error.hpp"
#include "storage/glob.hpp"
#include "task_runner/chain/outcome.hpp"
#include "task_runner/chain/skipped_records.hpp"
#include "task_runner/plan/key_ranges.hpp"
#include "task_runner/plan/planner.hpp"
#include "task_runner/plan/serialization.hpp"

namespace faro::task_runner {
namespace {

/// Records that tasks have started, and forwards events to the user's observer. If `is_silent`, it drops the
/// start and the progress.
class Relay final : public JobObserver {
 public:
  Relay(JobObserver& user, bool is_silent, bool& has_started)
      : user_(user), is_silent_(is_silent), has_started_(has_started) {}

  void on_started(const JobOutline& outline) override {
    has_started_ = true;
    if (!is_silent_) user_.on_started(outline);
  }
  void on_progress(JobProgress progress) override {
    if (!is_silent_) user_.on_progress(progress);
  }
  void on_attempt_failed(const AttemptRecord& attempt) override { user_.on_attempt_failed(attempt); }
  void on_finished(const JobResult& result) override { user_.on_finished(result); }

 private:
  JobObserver& user_;
  bool is_silent_;
  bool& has_started_;
};

/// The keys that the maps of `plan`'s sampling job have left in `folder`.
std::vector<std::string> sampled_keys(const JobPlan& plan, const std::string& folder) {
  const SamplePlan& sample = plan.sample.value();
  std::vector<std::string> keys;
  for (std::uint32_t map = 0; map < sample.maps.size(); ++map) {
    try {
      const auto file = plan.input->open(folder + "/" + sample_file_name(map));
      std::string bytes(file->size(), '\0');
      bytes.resize(file->read_at(0, bytes));
      std::ranges::move(deserialize<std::vector<std::string>>(bytes), std::back_inserter(keys));
    } catch (const os::Error&) {
      // A map that failed has left no file.
      if (!sample.rules.tolerates_failures) throw;
    }
  }
  return keys;
}

class Chain {
 public:
  Chain(const JobRequest& request, Backend& backend, JobObserver& observer)
      : request_(request),
        backend_(backend),
        observer_(observer),
        reference_(request.reference),
        inputs_(request.paths.inputs) {}

  std::vector<JobResult> run() {
    std::vector<JobResult> results;
    for (const JobDefinition* job = &request_.job; job != nullptr; ++reference_.step) {
      JobResult result = try_job(*job);
      if (!results.empty()) backend_.remove(results.back().outline.output, result);
      job = result.outcome == JobResult::Outcome::succeeded ? job->then.get() : nullptr;
      if (job == nullptr) backend_.close(result);
      inputs_ = {storage::glob_for(result.outline.output)};
      result.end = Clock::now();
      observer_.on_finished(result);
      results.push_back(std::move(result));
    }
    return results;
  }

 private:
  JobResult try_job(const JobDefinition& job) {
    JobResult result{.outline = {.id = {}, .name = job.name, .output = request_.paths.output},
                     .start = Clock::now(),
                     .settings = backend_.settings()};
    try {
      JobPlan plan = plan_job(
          {.job = job,
           .reference = reference_,
           .settings = backend_.settings(),
           .paths = request_.paths,
           .open_input =
               [&](const conf::Settings& settings) { return backend_.open_input(inputs_, settings); },
           .machine = backend_.machine()});
      if (plan.sample) take_sample(plan, result);
      if (result.error.empty())
        run_tasks(plan, job.then ? Backend::Output::temporary : Backend::Output::final, result);
    } catch (const std::exception& error) {
      const bool is_refusal = dynamic_cast<const os::BadSettings*>(&error) != nullptr ||
                              dynamic_cast<const os::IoError*>(&error) != nullptr;
      if (is_refusal && !has_started_) throw;
      record_failure(error, result);
    }
    return result;
  }

  /// Runs the sampling job. If that fails, its result becomes the job's. If it succeeds, only the plan's key
  /// ranges are kept.
  void take_sample(JobPlan& plan, JobResult& result) {
    JobResult untouched = result;
    try {
      run_tasks(sampling_job(plan), Backend::Output::temporary, result);
    } catch (const std::exception& error) {
      if (!has_started_) throw;
      record_failure(error, result);
    }
    if (result.outcome == JobResult::Outcome::failed)
      result.error = "while the keys were sampled, " + result.error;
    if (result.outcome != JobResult::Outcome::succeeded) return;

    const JobResult sampling = std::exchange(result, std::move(untouched));
    const auto remove_sample = [&] { backend_.remove(sampling.outline.output, result); };
    try {
      settle_key_ranges(plan, sampled_keys(plan, sampling.outline.output));
    } catch (const std::exception&) {
      remove_sample();
      throw;
    }
    remove_sample();
  }

  void run_tasks(const JobPlan& plan, Backend::Output output, JobResult& result) {
    JobOutline& outline = result.outline;
    outline.name = conf::shown_in_message(conf::jobs.job_name.name, plan.tasks.name);
    if (plan.tasks.sample) outline.name += " (sample)";
    outline.maps = plan.maps.size();
    outline.reduces = plan.reduces_to_run();
    outline.slots = plan.tasks.picks.slots;
    for (const MapInput& input : plan.maps) outline.input_bytes += size_of(input);
    result.settings = visible_settings(plan.tasks);
    // On one machine a sample takes a moment. On a cluster it is an application, which may wait in a queue.
    Relay relay(observer_, plan.tasks.sample && backend_.machine(), has_started_);
    try {
      backend_.run(plan, output, relay, result);
    } catch (const os::Error& error) {
      if (!has_started_) throw;
      record_failure(error, result);
    }
    advise_on_skipping(plan, result);
    if (result.error.empty()) result.outcome = JobResult::Outcome::succeeded;
  }

  const JobRequest& request_;
  Backend& backend_;
  JobObserver& observer_;
  /// Identifies the job that is being run.
  JobReference reference_;
  std::vector<std::string> inputs_;
  bool has_started_ = false;
};

}  // namespace

std::vector<JobResult> run_chain(const JobRequest& request, Backend& backend, JobObserver& observer) {
  return Chain(request, backend, observer).run();
}

}  // namespace faro::task_runner
