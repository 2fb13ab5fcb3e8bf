#include "yarn/job/hadoop_client.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <array>
#include <filesystem>

#include "conf/table/yarn.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "os/process/own_program.hpp"
#include "yarn/job/hadoop_command.hpp"

namespace faro::yarn {
namespace {

namespace fs = std::filesystem;

/// Unless faro.yarn.jar is set, looks in this program's installation, and then in the one that the program
/// was built against.
std::string find_jar(const conf::Settings& settings, const ClientPurpose& purpose) {
  if (settings.is_set(conf::yarn.jar)) {
    if (!os::exists(settings.get(conf::yarn.jar))) settings.refuse(conf::yarn.jar, "there is no such file");
    return fs::absolute(settings.get(conf::yarn.jar));
  }
  const fs::path beside = fs::path(this_program()).parent_path().parent_path() / "share";
  for (const fs::path& share : {beside, fs::path(FARO_DATA_FOLDER), fs::path("/usr/share")}) {
    if (const fs::path jar = share / "faro/faro-yarn.jar"; os::exists(jar)) return jar;
  }
  throw os::BadSettings(fmt::format("{} needs faro-yarn.jar, which is not in {}/faro: set {}{}",
                                    purpose.subject, beside.string(), conf::yarn.jar.name, purpose.remedy));
}

[[noreturn]] void refuse_without_client(const ClientPurpose& purpose, std::string_view cause) {
  throw os::BadSettings(fmt::format(
      "{} needs Hadoop's client, but {}\n  Install Hadoop and Java. Put its hadoop command on PATH, "
      "or set $HADOOP_HOME or {}.{}",
      purpose.subject, cause, conf::yarn.hadoop.name, purpose.remedy));
}

void await_answer(int answers, os::Interrupts& interrupts) {
  constexpr int grace_milliseconds = 3000;
  std::array<pollfd, 2> watched{{{answers, POLLIN, 0}, {interrupts.descriptor(), POLLIN, 0}}};
  os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), -1); });
  if (os::uninterrupted([&] { return ::poll(watched.data(), 1, grace_milliseconds); }) == 0)
    interrupts.check();
}

}  // namespace

std::string this_program() { return os::own_program(); }

HadoopClient::HadoopClient(const conf::Settings& settings, os::Interrupts& interrupts)
    : HadoopClient(settings, {.subject = "a job on YARN"},
                   [&interrupts](int descriptor) { await_answer(descriptor, interrupts); }) {}

HadoopClient::HadoopClient(const conf::Settings& settings, const ClientPurpose& purpose,
                           std::function<void(int)> await) {
  const std::optional<HadoopCommand> hadoop = find_hadoop_command(settings.get_if_set(conf::yarn.hadoop));
  if (!hadoop) refuse_without_client(purpose, "none is installed");
  if (is_stand_in(hadoop->program))
    settings.refuse(conf::yarn.hadoop,
                    "that is faro's stand-in. Name the hadoop command of Hadoop's client.");
  jar_ = find_jar(settings, purpose);
  {
    os::Pipe calls = os::make_pipe();
    os::Pipe answers = os::make_pipe();
    // The client runs in its own process group, so that Ctrl-C does not kill it and it can still report how
    // the job ended.
    process_.emplace(os::Launch{
        .program = "/bin/sh",
        .arguments = {"sh", "-c",
                      R"(HADOOP_ROOT_LOGGER=${HADOOP_ROOT_LOGGER:-WARN,console} exec "$@" </dev/null >&2)",
                      "faro", hadoop->program, "jar", jar_, "faro.yarn.Client",
                      fmt::format("/dev/fd/{}", PipeHost::child_reads),
                      fmt::format("/dev/fd/{}", PipeHost::child_writes)},
        .environment = hadoop->environment,
        .descriptors = {{calls.read_end.get(), PipeHost::child_reads},
                        {answers.write_end.get(), PipeHost::child_writes}},
        .own_group = true});
    host_.emplace(std::move(calls.write_end), std::move(answers.read_end), std::move(await));
  }
  try {
    host().check_version();
  } catch (const os::BadSettings&) {
    throw;
  } catch (const os::Interrupted&) {
    throw;
  } catch (const os::Error&) {
    refuse_without_client(purpose, fmt::format("`{} jar` ended with {}", os::printable(hadoop->program),
                                               process_.value().wait().describe()));
  }
}

HadoopClient::~HadoopClient() {
  // Also send SIGTERM: the client may be waiting for a cluster that is down, and so not notice that its pipe
  // has closed.
  host_.reset();
  if (!process_) return;
  ::kill(-process_->id(), SIGTERM);
  process_->wait();
}

}  // namespace faro::yarn
