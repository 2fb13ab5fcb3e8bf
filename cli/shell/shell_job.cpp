#include "cli/shell/shell_job.hpp"

#include "cli/shell/descriptors.hpp"
#include "cli/shell/piped_inputs.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/skipping.hpp"
#include "conf/table/storage.hpp"
#include "conf/table/text_input.hpp"
#include "storage/glob.hpp"
#include "storage/local_disks.hpp"
#include "storage/path.hpp"
#include "task_runner/local/local_backend.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/shipping/shipped_files.hpp"
#include "yarn/files/client_files.hpp"
#include "yarn/job/cluster_backend.hpp"

namespace faro::cli {
namespace {

using namespace task_runner;

constexpr std::string_view stdout_name = "stdout";
constexpr std::string_view stdout_source = "the output -";

/// Tells `user` that the output is stdout, and not the private folder on the way there.
class StdoutObserver final : public JobObserver {
 public:
  StdoutObserver(JobObserver& user, const JobDefinition& first) : user_(user), job_(&first) {}

  void on_started(const JobOutline& outline) override { user_.on_started(outline); }
  void on_progress(JobProgress progress) override { user_.on_progress(progress); }
  void on_attempt_failed(const AttemptRecord& attempt) override { user_.on_attempt_failed(attempt); }
  void on_finished(const JobResult& result) override {
    JobResult shown = result;
    job_ = job_->then.get();
    if (job_ == nullptr) shown.outline.output = stdout_name;
    user_.on_finished(shown);
  }

 private:
  JobObserver& user_;
  /// The job of the chain that finishes next.
  const JobDefinition* job_;
};

std::vector<std::string> other_inputs(const JobRequest& request, const PipedInputs& pipes) {
  std::vector<std::string> files;
  if (pipes.stdin_file()) files.push_back("file://" + *pipes.stdin_file());
  if (!request.reference.is_streaming) return files;
  for (const std::string& path : request.named_inputs) files.push_back("file://" + path);
  const ShippingOptions shipping = shipping_options(request.settings);
  for (const ShippedFile& file : shipping.files) {
    const bool is_local = storage::is_local(storage::parse_uri(file.source));
    files.push_back(is_local ? "file://" + local_source(file, shipping) : file.source);
  }
  return files;
}

}  // namespace

std::vector<JobResult> ShellJob::run(JobObserver& observer) {
  PipedInputs pipes(request_.paths.inputs);
  if (names_stdout(request_.paths.output)) printed_.emplace();
  if (printed_ || !pipes.empty()) interrupts_.emplace();

  OutputRequest output{.path = request_.paths.output};
  // Skipped records would be saved in the private folder, and removed with it.
  if (printed_) request_.settings.pick(conf::skipping.folder, "none", std::string(stdout_source));
  if (printed_ && is_on_yarn_) {
    output.path.clear();
  } else if (printed_) {
    output.path = request_.paths.output = "file://" + scratch() + "/output";
    request_.settings.pick(conf::jobs.sync, "false", std::string(stdout_source));
  } else if (request_.overwrites) {
    output.overwrites = true;
    output.other_inputs = other_inputs(request_, pipes);
  }
  backend_ = is_on_yarn_
                 ? yarn::cluster_backend(request_.settings, output)
                 : local_backend(request_.settings, output,
                                 yarn::file_client_maker(yarn::file_server_options(request_.settings)));

  if (pipes.empty()) {
    request_.paths.inputs = pipes.inputs();
  } else {
    request_.paths.inputs =
        std::move(pipes).save({.folder = scratch(),
                               .adds_suffixes = !backend_->settings().get(conf::text_input.raw),
                               .share = [&](const std::string& file) { return backend_->share_file(file); }},
                              interrupts_.value());
  }
  if (!printed_) return run_chain(request_, *backend_, observer);
  StdoutObserver renaming(observer, request_.job);
  std::vector<JobResult> results = run_chain(request_, *backend_, renaming);
  output_ = std::exchange(results.back().outline.output, stdout_name);
  return results;
}

void ShellJob::print_output() {
  if (!printed_) return;
  conf::Settings listing = backend_->settings();
  listing.replace(conf::input_output.recursive, "true", std::string(stdout_source));
  listing.correct(conf::storage.path_filter, std::nullopt);
  const std::string glob =
      is_on_yarn_ ? storage::glob_for(output_) : storage::glob_for(request_.paths.output);
  printed_->print(*backend_->open_input({glob}, listing), interrupts_.value());
}

std::string ShellJob::scratch() {
  if (!scratch_) scratch_.emplace(scratch_roots(request_.settings));
  return scratch_->folders().front();
}

}  // namespace faro::cli
