#include "yarn/jni/java_tasks.hpp"

#include <malloc.h>

#include "conf/table/formats.hpp"
#include "conf/table/map_side.hpp"
#include "record/options.hpp"
#include "record/writables.hpp"
#include "task_runner/engine/reduce/shuffle.hpp"
#include "task_runner/plan/engine_options.hpp"
#include "yarn/jni/java_order.hpp"

namespace faro::yarn {
namespace {

conf::Settings job_settings(Host& host) {
  conf::Settings settings;
  take_settings(host, "", settings);
  pick_cluster_defaults(settings);
  return settings;
}

ConfiguredOrder configured_order(const conf::Settings& settings) {
  return [&settings](const WritableType& type) {
    return record::key_order_from(settings, conf::formats.sort_comparator, type);
  };
}

task_runner::SortSpec sort_spec(const conf::Settings& settings, JavaKeys keys, const std::string& spill_key) {
  return task_runner::sort_spec(settings, {.key = keys.type, .value = &record::opaque_type},
                                std::move(keys.order), spill_key);
}

}  // namespace

CombinerRun::CombinerRun(RecordSource& sorted, RecordSink& out)
    : input_(sorted), output_([&out](const RecordBatch& batch, auto) { out.write(batch); }) {}

void CombinerRun::run(Host& host) {
  try {
    host.call("combine", reinterpret_cast<std::intptr_t>(this));
  } catch (const std::exception&) {
    failure_.rethrow();
    throw;
  }
  failure_.rethrow();
}

std::span<char> CombinerRun::next_input() {
  return failure_.run([&] { return input_.next(); });
}

void CombinerRun::write_output(std::string_view frames) {
  failure_.run([&] { output_.decode(frames); });
}

JavaAttempt::JavaAttempt(JavaParts java)
    : host(std::move(java.host)),
      facts(AttemptFacts::ask(*host)),
      settings(job_settings(*host)),
      spec(sort_spec(settings, java_keys(*host, configured_order(settings), std::move(java.comparator)),
                     facts.spill_key)),
      scratch(facts.scratch_folders),
      relayed(*host, task_runner::most_counters(settings)) {
  if (!java.combines) return;
  spec.combine = [this](RecordSource& sorted, RecordSink& out) { CombinerRun(sorted, out).run(*host); };
}

JavaCollector::JavaCollector(JavaParts java, std::shared_ptr<task_runner::RunStore> runs)
    : attempt_(std::move(java)),
      options_(task_runner::collector_options(attempt_.settings)),
      memory_(std::min(options_.buffer_size, attempt_.facts.memory)),
      collector_({.options = options_,
                  .spec = attempt_.spec,
                  .memory = memory_.bytes(),
                  .run_store = std::move(runs),
                  .scratch = attempt_.scratch,
                  .status = attempt_.relayed.status()}),
      decoder_([this](const auto& batch, auto partitions) { collector_.write(batch, partitions); }) {}

void JavaCollector::collect(std::string_view frames) {
  failure_.run([&] { decoder_.decode(frames); });
}

void JavaCollector::flush() {
  failure_.run([&] { collector_.finish(hosted_output(*attempt_.host)); });
  attempt_.relayed.send();
}

JavaShuffle::JavaShuffle(JavaParts java)
    : attempt_(std::move(java)),
      options_(task_runner::shuffle_options(attempt_.settings)),
      memory_(attempt_.facts.memory) {
  Message limits = attempt_.host->call("shuffle-memory");
  options_.memory.lasting = limits.size();
  options_.memory.uncombined = limits.size();
  // The pool may be smaller than Hadoop's and so leave more files, which should not cost more merge passes.
  if (!attempt_.settings.is_set(conf::map_side.sort_factor)) attempt_.spec.factor = 32;
  // If OpenSSL cannot use the certificate, refuse now, while Hadoop's own shuffle can still take over.
  if (auto tls = options_.fetch.http.tls) {
    tls->java_stores = ask_java_stores(*attempt_.host);
    shuffle_protocol::TlsContext{*tls};
  }
}

void JavaShuffle::fetch() {
  const shuffle_protocol::TaskAttemptId id = ask_attempt(*attempt_.host);
  RelayedMapEvents events(*attempt_.host);
  merged_ = task_runner::shuffle({.options = options_,
                                  .input = events.shuffle_input(id.job),
                                  .partition = id.task,
                                  .spec = attempt_.spec,
                                  .memory = memory_.bytes(),
                                  .scratch = attempt_.scratch,
                                  .status = attempt_.relayed.status()});
  // The fetchers' buffers have been freed, but stay resident until this call.
  ::malloc_trim(0);
  encoder_.emplace(*merged_);
  attempt_.relayed.send();
}

std::span<char> JavaShuffle::next() {
  return failure_.run([&] { return encoder_.value().next(); });
}

void JavaShuffle::close() {
  attempt_.relayed.send();
  failure_.rethrow();
}

}  // namespace faro::yarn
