#include "faro/main.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>

#include "cli/arguments.hpp"
#include "cli/help.hpp"
#include "conf/secrets.hpp"
#include "os/error.hpp"
#include "task_runner/jobs/built_in.hpp"

namespace faro::cli {

/// The build writes this: see cmake/commit.cmake.
extern const char* const commit;

namespace {

using Words = std::vector<std::string>;

/// Settings may come before a subcommand's name.
Words::iterator skip_settings(Words& words) {
  auto word = words.begin();
  while (word != words.end() && (word->starts_with("-D") || word->starts_with("--conf"))) {
    const bool value_follows = (*word == "-D" || *word == "--conf") && word + 1 != words.end();
    word += value_follows ? 2 : 1;
  }
  return word;
}

int dispatch(const Command& command, const std::string& path, Words words, Invocation& invocation);

int dispatch_subcommand(const Command& command, const std::string& path, Words words,
                        Invocation& invocation) {
  const auto word = skip_settings(words);
  if (word == words.end()) {
    fmt::print(stderr, "{}", help_text(command, path));
    return 2;
  }
  const std::string name = std::move(*word);
  words.erase(word);
  if (name == "--version") {
    fmt::print("faro {} (commit {})\n", FARO_VERSION, commit);
    return 0;
  }
  if (name == "help" && !words.empty()) {
    words.emplace_back("--help");
    return dispatch(command, path, std::move(words), invocation);
  }
  if (name == "help" || name == "--help" || name == "-h") {
    fmt::print("{}", help_text(command, path));
    return 0;
  }
  const auto found = std::ranges::find(command.subcommands, name, &Command::name);
  if (found == command.subcommands.end()) {
    throw os::BadSettings(fmt::format("unknown command '{}'\n  See {} --help.", os::printable(name), path));
  }
  return dispatch(*found, path + " " + name, std::move(words), invocation);
}

int dispatch(const Command& command, const std::string& path, Words words, Invocation& invocation) {
  if (!command.subcommands.empty()) return dispatch_subcommand(command, path, std::move(words), invocation);
  if (command.parses_own_words) {
    invocation.words = std::move(words);
    return command.run(invocation);
  }
  parse_arguments(command, path, std::move(words), invocation);
  if (!invocation.has("--help")) return command.run(invocation);
  fmt::print("{}", help_text(command, path));
  if (std::ranges::count(command.parameters, "JOB", &Parameter::name) != 0)
    fmt::print("\n{}", jobs_text(invocation.jobs));
  return 0;
}

/// Whether stdout is a pipe whose reader has exited, as after `faro inspect ... | head`. That needs no error
/// message.
bool reader_has_left() {
  pollfd output{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  return ::poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

int fail(const std::exception& error, int status) {
  static_cast<void>(
      std::fputs(fmt::format("faro: {}\n", conf::without_secrets(error.what())).c_str(), stderr));
  return status;
}

void prepare_process() {
  // With these signals ignored, a closed pipe or a file-size limit makes a write fail, and faro can report it
  // and clean up.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  // If SIGCHLD was inherited as ignored, the kernel would discard the exit status of each child.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  // Fill any closed standard descriptor, so that a later file does not get its number and receive its text.
  // /dev/null is opened in the other direction, so that reads of stdin and writes of the others still fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run(Words words, std::vector<JobDefinition> jobs) {
  prepare_process();
  try {
    Invocation invocation;
    invocation.jobs = std::move(jobs);
    std::ranges::move(task_runner::built_in_jobs(), std::back_inserter(invocation.jobs));
    const int status = dispatch(root_command(), "faro", std::move(words), invocation);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw os::IoError("write", "stdout", errno);
    return status;
  } catch (const os::BadSettings& error) {
    return fail(error, 2);
  } catch (const os::IoError& error) {
    return error.code() == std::errc::broken_pipe && reader_has_left() ? 1 : fail(error, 1);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

}  // namespace
}  // namespace faro::cli

// When libhwy.so 1.0 is loaded, it spends 3 ms in this function to calibrate a benchmark timer that faro does
// not use. That is a fifth of a small job, so this definition overrides the library's.
namespace hwy::platform {
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
[[gnu::weak, gnu::visibility("default")]] std::uint64_t TimerResolution() { return 1; }
}  // namespace hwy::platform

int faro::main(int argc, char** argv, std::vector<JobDefinition> jobs) {
  return cli::run({argv + std::min(argc, 1), argv + argc}, std::move(jobs));
}
