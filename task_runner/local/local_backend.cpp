#include "task_runner/local/local_backend.hpp"

#include <fmt/core.h>

#include "os/random.hpp"
#include "shuffle_handler/embedded_server.hpp"
#include "storage/committer.hpp"
#include "storage/file_systems.hpp"
#include "storage/glob.hpp"
#include "storage/overwriting.hpp"
#include "storage/remote_output.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/local/job_scratch.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/local/local_output_files.hpp"
#include "task_runner/local/supervisor.hpp"
#include "task_runner/recording/local_recording.hpp"
#include "task_runner/shipping/remote_files.hpp"

namespace faro::task_runner {
namespace {

/// What the jobs of one chain share, from the first task to the last commit.
struct Workspace {
  /// `output` is empty for a remote output, which is assembled in a scratch folder of its own.
  Workspace(const std::string& output, const LocalOptions& options)
      : scratch(options.scratch_roots),
        logs(options.log_root),
        before_upload(output.empty() ? options.scratch_roots : std::vector<std::string>()),
        local_output(output.empty() ? before_upload.folders().front() + "/output" : output),
        stage(local_output, options.stage) {}

  os::Interrupts interrupts;
  JobScratch scratch;
  JobLogs logs;
  JobScratch before_upload;
  std::string local_output;
  storage::OutputStage stage;
};

shuffle_protocol::JobId new_job_id(std::size_t earlier_jobs) {
  // The PID distinguishes jobs that start in the same millisecond.
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  return {.cluster = static_cast<std::uint64_t>(now),
          .number = static_cast<std::uint32_t>(::getpid() % 9000 + 1 + earlier_jobs)};
}

class LocalBackend final : public Backend {
 public:
  LocalBackend(const conf::Settings& settings, const OutputRequest& output,
               const RemoteClientMaker& make_remote)
      : settings_(without_cluster_settings(settings)),
        file_systems_(storage::storage_options(settings_)),
        remote_(make_remote([this](pid_t client) {
          if (workers_) workers_->spare(client);
        })),
        overwrites_(output.overwrites) {
    remote_->configure(client_properties(settings_));
    if (file_systems_.is_remote(output.path)) {
      output_ = remote_output_.emplace(*remote_, output.path, overwrites_).uri();
    } else {
      output_ = file_systems_.disk_path(output.path);
      overwrites_ ? storage::require_replaceable(output_) : storage::require_absent(output_);
      for (const std::string& file : output.other_inputs) spare_inputs({storage::glob_for(file)}, settings_);
    }
    spare_remote_inputs(output.other_inputs);
    recorder_ = LocalRecorder(output_);
    workers_.emplace();
  }

  [[nodiscard]] const conf::Settings& settings() const override { return settings_; }
  [[nodiscard]] std::optional<os::Machine> machine() const override { return os::this_machine(); }

  std::unique_ptr<JobInput> open_input(const std::vector<std::string>& paths,
                                       const conf::Settings& settings) override {
    spare_inputs(paths, settings);
    remote_->configure(client_properties(settings));
    return local_job_input(paths, settings, remote_);
  }

  std::string share_file(const std::string& local_file) override {
    return storage::local_glob_for(local_file);
  }

  void run(const JobPlan& plan, Output output, JobObserver& observer, JobResult& result) override {
    LocalOptions options = local_options(plan);
    options.stage.overwrites = overwrites_;
    LocalOutputFiles files(storage::storage_options(plan.tasks.settings));
    SkippedRecords::check_folder(plan, files);
    const bool records = prepare_recording(plan, options, result);
    // Nothing temporary has been created before this point, so a signal's default action needs no clean-up.
    if (!workspace_) create_workspace(plan, options);
    if (plan.tasks.job.is_streaming)
      download_shipped_files(shipping_options(plan.tasks.settings), *remote_, folders().scratch.front());
    const std::string folder = fmt::format("{}/result-{}", workspace_->stage.folder(), jobs_);
    result.outline.id = new_job_id(jobs_++);
    result.outline.output = output == Output::final ? output_ : "file:" + folder;
    observer.on_started(result.outline);

    os::make_folder(folder);
    const std::string recording = records ? recorder_.begin(describe_job(plan, result.outline.id)) : "";
    storage::BackgroundSync sync(is_temporary(output) ? storage::WriteOptions{.syncs = false}
                                                      : options.stage.writing);
    try {
      run_tasks(plan, options, {.output = output, .folder = folder, .sync = sync, .recording = recording},
                observer, result);
    } catch (...) {
      shut_down(result);
      recorder_.end(result, false);
      throw;
    }
    // After a sampling job, its workers are kept for the job itself.
    if (!plan.tasks.sample) shut_down(result);
    recorder_.end(result, true);
    sync.wait();
    plan.input->check_unchanged();
    workspace_->interrupts.check();
    skipped_.gather(plan, {folder, output == Output::final ? output_ : ""}, files, result);
    if (output != Output::final) return;
    workspace_->stage.publish(folder);
    if (remote_output_) remote_output_->publish(workspace_->local_output);
  }

  void remove(const std::string& output, JobResult& /*result*/) override {
    os::remove_tree(storage::local_path(output));
  }

  void close(JobResult& last) override {
    workers_.reset();
    if (workspace_) last.log_folder = workspace_->logs.keep();
    workspace_.reset();
  }

 private:
  /// Where one job's files go.
  struct Destination {
    Output output;
    std::string folder;
    storage::BackgroundSync& sync;
    /// Empty if the job is not recorded.
    std::string recording;
  };

  [[nodiscard]] bool is_temporary(Output output) const {
    return output == Output::temporary || remote_output_.has_value();
  }

  /// Returns whether the job is recorded. A sampling job is not, but it finds a wrong folder sooner.
  bool prepare_recording(const JobPlan& plan, const LocalOptions& options, JobResult& result) {
    std::optional<RecordingOptions> recording = recording_options(plan, result);
    if (!recording) return false;
    const storage::FileSystems file_systems(storage::storage_options(plan.tasks.settings));
    recording->folder = file_systems.disk_path(recording->folder);
    if (!recording->key_file.empty()) recording->key_file = file_systems.disk_path(recording->key_file);
    recorder_.prepare(*recording, options.spill_key_size);
    return !plan.tasks.sample;
  }

  void spare_inputs(const std::vector<std::string>& globs, const conf::Settings& settings) const {
    if (!overwrites_ || remote_output_) return;
    storage::require_no_input_in(output_, globs, storage::FileSystems(storage::storage_options(settings)),
                                 storage::listing_options(settings));
  }

  /// Even a local output can hold a remote input, since a mount table may lead to this machine's disks.
  void spare_remote_inputs(std::vector<std::string> files) const {
    std::erase_if(files, [&](const std::string& file) { return !file_systems_.is_remote(file); });
    if (!files.empty()) remote_->require_no_input_in(remote_output_ ? output_ : "file:" + output_, files);
  }

  /// `plan` is that of the chain's first job.
  void create_workspace(const JobPlan& plan, LocalOptions options) {
    if (overwrites_) spare_remote_inputs(plan.input->listed_paths());
    if (remote_output_) {
      remote_output_->require_writable();
      options.stage.writing = {.syncs = false};
    }
    workspace_.emplace(remote_output_ ? "" : output_, options);
  }

  void run_tasks(const JobPlan& plan, const LocalOptions& options, const Destination& to,
                 JobObserver& observer, JobResult& result) {
    constexpr std::size_t secret_size = 32;
    constexpr std::size_t slots_per_server_thread = 2;
    TaskPlan tasks = plan.tasks;
    tasks.shared_folder = folders().scratch.front();
    tasks.picks.reads_map_files = options.reads_map_files;
    result.settings = visible_settings(tasks);
    const JobSetup setup{
        .plan = encode_plan(tasks),
        .shuffle_secret = os::random_bytes(secret_size),
        .spill_key = to.recording.empty() ? os::random_bytes(options.spill_key_size) : recorder_.key(),
        .memory = plan.resources.memory,
        .folders = folders(),
        .is_temporary = is_temporary(to.output),
        .remote_address = remote_->address(),
        .recording = to.recording};
    if (!workers_) workers_.emplace();
    workers_->set_up(setup);
    std::optional<shuffle_handler::EmbeddedServer> server;
    if (plan.reduces_to_run() > 0 && !options.reads_map_files) {
      server.emplace(shuffle_handler::EmbeddedServer::Options{
          .local_dirs = setup.folders.scratch,
          .job = result.outline.id,
          .user = std::string(JobFolders::user),
          .secret = setup.shuffle_secret,
          .threads = (plan.resources.slots + 1) / slots_per_server_thread,
          .cache_bytes = plan.resources.index_cache});
    }
    Supervisor({.plan = plan,
                .scheduling = options.scheduling,
                .folders = setup.folders,
                .output = to.folder,
                .sync = to.sync,
                .server = server ? fmt::format("127.0.0.1:{}", server->port()) : "",
                .workers = *workers_,
                .interrupts = workspace_->interrupts,
                .observer = observer,
                .result = result})
        .run();
  }

  /// Ends the workers, and removes the map outputs.
  void shut_down(const JobResult& result) {
    workers_.reset();
    const JobFolders all = folders();
    std::vector<std::string> outputs;
    for (const AttemptRecord& attempt : result.attempts) {
      if (attempt.id.type == shuffle_protocol::TaskType::map)
        outputs.push_back(all.map_output_of(attempt.id));
    }
    remove_in_parallel(outputs, result.outline.slots);
  }

  [[nodiscard]] JobFolders folders() const {
    return {.scratch = workspace_->scratch.folders(),
            .staging = workspace_->stage.folder(),
            .logs = workspace_->logs.folder()};
  }

  conf::Settings settings_;
  storage::FileSystems file_systems_;
  std::shared_ptr<RemoteClient> remote_;
  /// A path on a disk, or the URI of `remote_output_`.
  std::string output_;
  std::optional<storage::RemoteOutput> remote_output_;
  bool overwrites_;
  LocalRecorder recorder_{""};
  SkippedRecords skipped_;
  std::optional<Workspace> workspace_;
  /// The first worker is started early, so that it loads while the job is planned.
  std::optional<WorkerPool> workers_;
  /// How many jobs have been run, sampling jobs included.
  std::size_t jobs_ = 0;
};

}  // namespace

std::unique_ptr<Backend> local_backend(const conf::Settings& settings, const OutputRequest& output,
                                       const RemoteClientMaker& make_remote) {
  return std::make_unique<LocalBackend>(settings, output, make_remote);
}

}  // namespace faro::task_runner
