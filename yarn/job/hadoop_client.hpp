#pragma once

#include <functional>
#include <optional>
#include <string>

#include "conf/settings.hpp"
#include "os/process/child_process.hpp"
#include "os/process/signals.hpp"
#include "yarn/job/pipe_host.hpp"

namespace faro::yarn {

/// What Hadoop's client is started for, in the words of the message that says it is missing.
struct ClientPurpose {
  /// What needs the client.
  std::string subject;
  /// Further lines, on how to do without it.
  std::string remedy = {};
};

/// faro.yarn.Client, run by the installed `hadoop` command. A job that still runs when this is destroyed, or
/// when this process dies, is killed.
class HadoopClient {
 public:
  /// Throws BadSettings if the command or the jar is missing. `await` is as for PipeHost.
  HadoopClient(const conf::Settings& settings, const ClientPurpose& purpose, std::function<void(int)> await);
  /// For a job on YARN. If a signal arrives and a call is still unanswered a few seconds later, the call
  /// throws as interrupts.check() does.
  HadoopClient(const conf::Settings& settings, os::Interrupts& interrupts);
  HadoopClient(const HadoopClient&) = delete;
  HadoopClient& operator=(const HadoopClient&) = delete;
  ~HadoopClient();

  [[nodiscard]] Host& host() { return host_.value(); }
  [[nodiscard]] const std::string& jar() const { return jar_; }
  [[nodiscard]] pid_t process() const { return process_.value().id(); }

 private:
  std::string jar_;
  std::optional<os::ChildProcess> process_;
  std::optional<PipeHost> host_;
};

/// The file of this running program.
std::string this_program();

}  // namespace faro::yarn
