#pragma once

#include <memory>
#include <optional>

#include "os/sticky_failure.hpp"
#include "task_runner/engine/merge/external_order.hpp"
#include "task_runner/engine/reduce/shuffle_options.hpp"
#include "yarn/jni/frames.hpp"
#include "yarn/relay/hosted_attempt.hpp"

// faro's sort and shuffle inside a Java task. Each constructor throws BadSettings for a job that it cannot
// serve exactly, before it has done anything that would keep Hadoop's own classes from serving it.

namespace faro::yarn {

/// One run of the Java combiner, which calls next_input() and write_output(). Their exceptions are saved and
/// rethrown by run(), since the combiner may swallow them.
class CombinerRun {
 public:
  CombinerRun(RecordSource& sorted, RecordSink& out);

  void run(Host& host);
  std::span<char> next_input();
  void write_output(std::string_view frames);

 private:
  FrameEncoder input_;
  FrameDecoder output_;
  os::StickyFailure failure_;
};

/// The parts of a task that stay in Java.
struct JavaParts {
  std::unique_ptr<Host> host;
  std::unique_ptr<task_runner::ExternalComparator> comparator;
  bool combines = false;
};

/// What a Java map and a Java reduce share.
struct JavaAttempt {
  explicit JavaAttempt(JavaParts java);

  std::unique_ptr<Host> host;
  AttemptFacts facts;
  conf::Settings settings;
  task_runner::SortSpec spec;
  os::ScratchSpace scratch;
  RelayedStatus relayed;
};

/// The native side of faro.yarn.NativeCollector. A failure loses a batch, so it is thrown again by every
/// later call: the mapper may have swallowed it.
class JavaCollector {
 public:
  /// `runs` may be null.
  JavaCollector(JavaParts java, std::shared_ptr<task_runner::RunStore> runs);

  void collect(std::string_view frames);
  void flush();

 private:
  JavaAttempt attempt_;
  task_runner::CollectorOptions options_;
  os::Buffer memory_;
  task_runner::Collector collector_;
  FrameDecoder decoder_;
  os::StickyFailure failure_;
};

/// The native side of faro.yarn.NativeShuffle.
class JavaShuffle {
 public:
  explicit JavaShuffle(JavaParts java);

  void fetch();
  /// The next frames of merged records. Call fetch() first. After a failure, every call throws it again.
  std::span<char> next();
  /// Sends the last status. Throws if next() ever did, since the reducer may have swallowed that.
  void close();

 private:
  JavaAttempt attempt_;
  task_runner::ShuffleOptions options_;
  os::Buffer memory_;
  std::unique_ptr<RecordSource> merged_;
  std::optional<FrameEncoder> encoder_;
  os::StickyFailure failure_;
};

}  // namespace faro::yarn
