#pragma once

#include "yarn/relay/message.hpp"

namespace faro::yarn {

/// The JVM that does for faro what only Hadoop can. faro calls and Java answers, over pipes or through JNI.
/// Thread-safe.
///
/// A call's first field is its verb. The Java class that answers it says what the other fields are:
///
///     Host           version
///     TaskCalls      task, attempt, settings, status
///     MapCalls       map-output
///     ReduceCalls    shuffle, tls-stores, events, fetch-failed
///     NativeShuffle  shuffle-memory
///     CombinerCalls  combine
///     InputCalls     size, read
///     Worker         folders, create, write, close, done, fail; and split, in WorkerMap
///     Client         site, begin, configure, list, locate, delete, submit, poll, kill, counters, tasks
///     RecordingCalls record-check, record-describe
///     FileServer     serve_files, configure_files; and on each of its connections, those of FileCalls
class Host {
 public:
  virtual ~Host() = default;

  /// Throws BadSettings where Java refuses, and Error where it fails.
  template <class... Fields>
  Message call(std::string_view verb, const Fields&... fields) {
    return call(Message(verb, fields...));
  }
  Message call(const Message& request);

  /// BadSettings unless the jar answers the calls that this binary makes.
  void check_version();

 private:
  virtual Message exchange(const Message& request) = 0;
};

/// Throws BadSettings unless a jar of this version makes and answers the same calls as this binary.
void check_jar_version(std::int64_t version);

}  // namespace faro::yarn
