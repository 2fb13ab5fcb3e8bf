#include "os/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "os/error.hpp"

namespace faro::os {
namespace {

/// The arguments of posix_spawn() that describe the child's surroundings.
class SpawnPlan {
 public:
  explicit SpawnPlan(const std::string& program) : program_(program) {
    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawnattr_init(&attributes_);
  }
  SpawnPlan(const SpawnPlan&) = delete;
  SpawnPlan& operator=(const SpawnPlan&) = delete;
  ~SpawnPlan() {
    ::posix_spawnattr_destroy(&attributes_);
    ::posix_spawn_file_actions_destroy(&actions_);
  }

  void reset_signals(bool own_group) {
    sigset_t signals;
    ::sigemptyset(&signals);
    check(::posix_spawnattr_setsigmask(&attributes_, &signals));
    ::sigfillset(&signals);
    check(::posix_spawnattr_setsigdefault(&attributes_, &signals));
    const int flags =
        POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (own_group ? POSIX_SPAWN_SETPGROUP : 0);
    check(::posix_spawnattr_setflags(&attributes_, static_cast<short>(flags)));
  }

  void pass_only(const std::vector<std::pair<int, int>>& descriptors) {
    // One descriptor's new number may be another's old one, so each goes by way of an unused number.
    int last_kept = STDERR_FILENO;
    for (const auto& [ours, theirs] : descriptors) last_kept = std::max(last_kept, theirs);
    std::vector<int> detours;
    int unused = last_kept + 1;
    for (const auto& [ours, theirs] : descriptors) {
      while (std::ranges::count(descriptors, unused, &std::pair<int, int>::first) != 0) ++unused;
      check(::posix_spawn_file_actions_adddup2(&actions_, ours, unused));
      detours.push_back(unused++);
    }
    for (int number = STDERR_FILENO + 1; number <= last_kept; ++number) {
      check(::posix_spawn_file_actions_addclose(&actions_, number));
    }
    for (std::size_t i = 0; i < descriptors.size(); ++i) {
      check(::posix_spawn_file_actions_adddup2(&actions_, detours[i], descriptors[i].second));
    }
    check(::posix_spawn_file_actions_addclosefrom_np(&actions_, last_kept + 1));
  }

  void enter(const std::string& folder) {
    check(::posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str()));
  }

  pid_t spawn(char* const* arguments, char* const* environment) {
    pid_t id = -1;
    check(::posix_spawn(&id, program_.c_str(), &actions_, &attributes_, arguments, environment));
    return id;
  }

 private:
  void check(int error_number) const {
    if (error_number != 0) throw IoError("start", program_, error_number);
  }

  const std::string& program_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<ExitStatus> reap(pid_t id, int options) {
  int status = 0;
  const pid_t reaped = uninterrupted([&] { return ::waitpid(id, &status, options); });
  if (reaped < 0) throw IoError("wait for", fmt::format("process {}", id), errno);
  if (reaped == 0) return std::nullopt;
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                             : ExitStatus{.code = WEXITSTATUS(status)};
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return fmt::format("exit code {}", code);
  const char* const meaning = ::sigdescr_np(signal);
  return meaning != nullptr ? fmt::format("signal {} ({})", signal, meaning)
                            : fmt::format("signal {}", signal);
}

ChildProcess::ChildProcess(const Launch& launch) : own_group_(launch.own_group) {
  SpawnPlan plan(launch.program);
  plan.reset_signals(launch.own_group);
  plan.pass_only(launch.descriptors);
  if (!launch.working_directory.empty()) plan.enter(launch.working_directory);
  const std::vector<char*> arguments = pointers_to(launch.arguments);
  id_ = launch.environment ? plan.spawn(arguments.data(), pointers_to(*launch.environment).data())
                           : plan.spawn(arguments.data(), environ);
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept
    : id_(std::exchange(other.id_, -1)), own_group_(other.own_group_), status_(other.status_) {}

ChildProcess& ChildProcess::operator=(ChildProcess&& other) noexcept {
  ChildProcess taken(std::move(other));
  std::swap(id_, taken.id_);
  std::swap(own_group_, taken.own_group_);
  std::swap(status_, taken.status_);
  return *this;
}

ChildProcess::~ChildProcess() {
  if (id_ < 0 || status_) return;
  kill();
  uninterrupted([&] { return ::waitpid(id_, nullptr, 0); });
}

void ChildProcess::kill() {
  if (id_ < 0 || status_) return;
  if (own_group_) ::kill(-id_, SIGKILL);
  // The child may have left its group.
  ::kill(id_, SIGKILL);
}

ExitStatus ChildProcess::wait() {
  if (!status_) status_ = reap(id_, 0);
  return *status_;
}

std::optional<ExitStatus> ChildProcess::try_wait() {
  if (!status_) status_ = reap(id_, WNOHANG);
  return status_;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw IoError("create", "a pipe", errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace faro::os
