#include "yarn/job/cluster_backend.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "conf/site_values.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/yarn.hpp"
#include "os/folder.hpp"
#include "os/hex.hpp"
#include "os/random.hpp"
#include "storage/committer.hpp"
#include "storage/glob.hpp"
#include "task_runner/chain/outcome.hpp"
#include "task_runner/plan/serialization.hpp"
#include "task_runner/shipping/named_files.hpp"
#include "yarn/job/client_folders.hpp"
#include "yarn/job/cluster_output_files.hpp"
#include "yarn/job/cluster_recorder.hpp"
#include "yarn/job/hadoop_client.hpp"
#include "yarn/job/job_watch.hpp"
#include "yarn/job/relayed_files.hpp"

namespace faro::yarn {
namespace {

using task_runner::JobPlan;
using task_runner::JobResult;

constexpr std::string_view site_source = "Hadoop's site files";

/// Adds what the Hadoop client's *-site.xml files set, where `settings` do not.
conf::Settings with_site_settings(conf::Settings settings, Host& client) {
  for (Message site = client.call("site"); site.has_more();) {
    const std::string key = site.text();
    std::string value = site.text();
    // Skip the client's local dirs: each node has its own.
    if (key != conf::jobs.local_dirs.name)
      conf::add_site_value(settings, key, std::move(value), std::string(site_source));
  }
  conf::finish_loading(settings);
  return settings;
}

class ClusterBackend final : public task_runner::Backend {
 public:
  ClusterBackend(const conf::Settings& settings, const task_runner::OutputRequest& output)
      : client_(settings, interrupts_), settings_(with_site_settings(settings, client_.host())) {
    begin_job(settings_);
    Message found = client_.host().call(
        "locate", output.path.empty() ? private_folder(client_.host()) + "/output" : output.path);
    output_ = found.text();
    replaces_ =
        found.number() != 0 || (output.overwrites && restore_previous_output(client_.host(), output_));
    if (!replaces_) return;
    if (!output.overwrites) storage::refuse_existing(output_);
    require_replaceable(client_.host(), output_);
    require_no_input_in(client_.host(), output_, output.other_inputs);
  }

  [[nodiscard]] const conf::Settings& settings() const override { return settings_; }
  [[nodiscard]] std::optional<os::Machine> machine() const override { return std::nullopt; }

  std::unique_ptr<task_runner::JobInput> open_input(const std::vector<std::string>& paths,
                                                    const conf::Settings& settings) override {
    begin_job(settings);
    return std::make_unique<task_runner::JobInput>(std::make_unique<RelayedFileSystem>(client_.host()),
                                                   paths);
  }

  std::string share_file(const std::string& local_file) override {
    return storage::glob_for(upload(client_.host(), local_file));
  }

  void run(const JobPlan& plan, Output output, task_runner::JobObserver& observer,
           JobResult& result) override {
    const bool is_temporary = output == Output::temporary;
    // The output of an earlier step, beside the real output. The name is not hidden, since the next job would
    // then ignore it as input.
    result.outline.output =
        is_temporary ? fmt::format("{}-step{}-{}", output_, ++temporary_outputs_, tag_) : output_;
    const bool replaces = replaces_ && !is_temporary;
    if (replaces) result.outline.output = storage::hidden_sibling(output_, "faro-new-" + tag_);
    if (replaces_) spare_inputs(plan);
    ClusterOutputFiles files(client_.host());
    task_runner::SkippedRecords::check_folder(plan, files);
    const task_runner::ShippingOptions shipping =
        plan.tasks.job.is_streaming
            ? task_runner::shipping_options(plan.tasks.settings, plan.tasks.job.named_files)
            : task_runner::ShippingOptions{};
    recorder_.prepare(client_.host(), plan, output_, result);
    result.outline.id = submit(plan, result.outline.output);
    recorder_.begin(client_.host(), plan, result.outline.id);
    result.start = task_runner::Clock::now();
    observer.on_started(result.outline);
    try {
      watch_job(client_.host(), interrupts_, shipping, observer, result);
    } catch (const std::exception& error) {
      if (result.outcome != JobResult::Outcome::succeeded && result.error.empty()) {
        task_runner::record_failure(error, result);
      } else {
        result.warnings.push_back(fmt::format("cannot get the job's counters: {}", error.what()));
      }
    }
    recorder_.end(client_.host(), result);
    if (result.outcome == JobResult::Outcome::succeeded) gather_skipped(plan, is_temporary, files, result);
    if (replaces) return finish_replacing(result);
    // Hadoop leaves the folder of a failed job, empty, and would refuse to run the job again.
    if (result.outcome != JobResult::Outcome::succeeded) remove(result.outline.output, is_temporary, result);
  }

  void remove(const std::string& output, JobResult& result) override { remove(output, true, result); }

  void close(JobResult& /*last*/) override {}

 private:
  void spare_inputs(const JobPlan& plan) {
    std::vector<std::string> files;
    try {
      for (const FileSystem::Entry& file : plan.input->input_files()) files.push_back(file.path);
    } catch (const os::BadSettings&) {
      return;  // Planning has succeeded without a listing, so the job's input format reads no files.
    }
    require_no_input_in(client_.host(), output_, files);
  }

  /// Hadoop has committed the output by now, so a job that has skipped too much must have it removed.
  void gather_skipped(const JobPlan& plan, bool is_temporary, ClusterOutputFiles& files, JobResult& result) {
    try {
      skipped_.gather(plan, {result.outline.output, is_temporary ? "" : output_}, files, result);
    } catch (const os::Error& error) {
      result.outcome = JobResult::Outcome::failed;
      task_runner::record_failure(error, result);
      remove(result.outline.output, result);
    }
  }

  /// Puts the new output in the place of the old one if the job has succeeded, and otherwise removes it.
  void finish_replacing(JobResult& result) {
    const std::string fresh = std::exchange(result.outline.output, output_);
    try {
      if (result.outcome == JobResult::Outcome::succeeded)
        return replace_output(client_.host(), fresh, output_);
    } catch (const os::Error& error) {
      result.outcome = JobResult::Outcome::failed;
      task_runner::record_failure(error, result);
    }
    remove(fresh, result);
  }

  /// Gives the client a fresh configuration.
  void begin_job(const conf::Settings& settings) {
    client_.host().call("begin");
    configure_client(settings);
  }

  /// Tells the client the settings that it does not have from its site.
  void configure_client(const conf::Settings& settings) {
    Message request("configure");
    for (const conf::Entry& entry : settings.entries())
      if (entry.source != site_source) request.add(entry.key, entry.value);
    client_.host().call(request);
  }

  shuffle_protocol::JobId submit(const JobPlan& plan, const std::string& output) {
    const conf::Settings& settings = plan.tasks.settings;
    configure_client(visible_settings(plan.tasks));
    const auto& sample = plan.tasks.sample;
    const auto folder = os::LockedFolder::create(std::filesystem::temp_directory_path(), "faro-submit-");
    // The plan does not travel in job.xml, which cannot hold every byte that a setting may.
    Message request("submit", sample ? 1 : 0, sample && sample->tolerates_failures ? 1 : 0, client_.jar(),
                    output, folder.path() + "/faro-job.zip",
                    settings.get_if_set(conf::yarn.program).value_or(this_program()), encode_plan(plan.tasks),
                    task_runner::files_for_cluster(settings.get(conf::streaming.files),
                                                   plan.tasks.job.named_files, folder.path()),
                    settings.get(conf::streaming.archives));
    for (const task_runner::MapInput& input : plan.maps) {
      const FileSplit& first = input.front();
      // Hadoop numbers the maps by descending split length. A custom format's lengths may mean anything, so
      // they are sent as 0.
      request.add(task_runner::serialize(input), plan.job.input_format ? 0 : task_runner::size_of(input),
                  first.path, static_cast<std::int64_t>(first.start + first.length / 2));
    }
    interrupts_.check();
    return shuffle_protocol::JobId::parse(client_.host().call(request).text()).value();
  }

  void remove(const std::string& folder, bool with_content, JobResult& result) {
    try {
      client_.host().call("delete", folder, with_content ? 1 : 0);
    } catch (const os::Error& error) {
      result.warnings.push_back(fmt::format("cannot remove {}: {}", os::printable(folder), error.what()));
    }
  }

  os::Interrupts interrupts_;
  HadoopClient client_;
  conf::Settings settings_;
  std::string output_;
  /// Whether `output_` holds an earlier output, which --overwrite replaces.
  bool replaces_ = false;
  ClusterRecorder recorder_;
  task_runner::SkippedRecords skipped_;
  std::string tag_ = os::to_hex(os::random_bytes(4));
  std::size_t temporary_outputs_ = 0;
};

}  // namespace

std::unique_ptr<task_runner::Backend> cluster_backend(const conf::Settings& settings,
                                                      const task_runner::OutputRequest& output) {
  return std::make_unique<ClusterBackend>(settings, output);
}

}  // namespace faro::yarn
