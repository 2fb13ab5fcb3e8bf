#include "task_runner/task/skipping/stage_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "os/folder.hpp"
#include "os/process/process_tree.hpp"
#include "task_runner/task/full_disk.hpp"
#include "task_runner/task/skipping/stage_child.hpp"

namespace faro::task_runner {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = StageMessage::Kind;
using std::chrono::milliseconds;

/// Owns a forked child, and every process that descends from it.
class ForkedChild {
 public:
  ForkedChild(const StageChildParts& parts, const std::vector<pid_t>& spared) : spared_(spared) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw os::IoError("create", "a socket for the job's code", errno);
    socket_.reset(ends[0]);
    os::Descriptor theirs(ends[1]);
    // Or both processes would write what is buffered.
    static_cast<void>(std::fflush(nullptr));
    id_ = ::fork();
    if (id_ < 0) throw os::IoError("start", "a process for the job's code", errno);
    if (id_ > 0) return;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    socket_.reset();
    run_stage_child(parts, std::move(theirs));
  }
  ForkedChild(const ForkedChild&) = delete;
  ForkedChild& operator=(const ForkedChild&) = delete;
  ~ForkedChild() {
    if (!status_) ::kill(id_, SIGKILL);
    reap(0);
    os::kill_descendants(spared_);
  }

  [[nodiscard]] int socket() const { return socket_.get(); }
  /// Empty while the child runs.
  std::optional<os::ExitStatus> try_wait() { return reap(WNOHANG); }

 private:
  std::optional<os::ExitStatus> reap(int options) {
    int status = 0;
    if (!status_ && os::uninterrupted([&] { return ::waitpid(id_, &status, options); }) > 0) {
      status_ = WIFSIGNALED(status) ? os::ExitStatus{.signal = WTERMSIG(status)}
                                    : os::ExitStatus{.code = WEXITSTATUS(status)};
    }
    return status_;
  }

  const std::vector<pid_t>& spared_;
  os::Descriptor socket_;
  pid_t id_ = -1;
  std::optional<os::ExitStatus> status_;
};

/// Sends a feed to the child without blocking.
class Sender {
 public:
  Sender(int socket, StageFeed& feed) : socket_(socket), feed_(feed) {}

  [[nodiscard]] bool is_done() const { return has_ended_ && header_.empty() && body_.empty(); }

  /// Returns whether any byte was sent.
  bool send() {
    if (is_done()) return false;
    if (header_.empty() && body_.empty()) take_next();
    std::string_view& bytes = header_.empty() ? body_ : header_;
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno == EPIPE || errno == ECONNRESET) {
      has_ended_ = true;
      header_ = body_ = {};
    } else if (errno != EAGAIN && errno != EINTR) {
      throw os::IoError("write", "the socket to the job's code", errno);
    }
    return sent > 0;
  }

 private:
  void take_next() {
    Kind kind = Kind::run_end;
    if (run_) {
      body_ = feed_.next_frames();
      if (body_.empty()) run_.reset();
      if (run_) kind = Kind::frames;
    } else {
      run_ = feed_.next_run();
      has_ended_ = !run_;
      kind = run_ ? Kind::run_start : Kind::input_end;
      if (run_) body_ = bytes_of(*run_);
    }
    message_ = {kind, body_.size()};
    header_ = bytes_of(message_);
  }

  int socket_;
  StageFeed& feed_;
  std::optional<RunStart> run_;
  StageMessage message_;
  /// What is left to send of the current message.
  std::string_view header_;
  std::string_view body_;
  bool has_ended_ = false;
};

/// Takes the child's messages without blocking.
class Receiver {
 public:
  Receiver(int socket, FrameStore* output, TaskStatus& status)
      : socket_(socket), output_(output), status_(status) {}

  /// Returns whether any byte came.
  bool receive() {
    const std::span<char> room = (has_header_ ? std::span<char>(body_) : header_bytes()).subspan(filled_);
    const ssize_t got = ::recv(socket_, room.data(), room.size(), MSG_DONTWAIT);
    if (got == 0 || (got < 0 && errno == ECONNRESET)) {
      is_closed = true;
    } else if (got < 0 && errno != EAGAIN && errno != EINTR) {
      throw os::IoError("read", "the socket to the job's code", errno);
    }
    if (got <= 0) return false;
    filled_ += static_cast<std::size_t>(got);
    if (static_cast<std::size_t>(got) < room.size()) return true;
    filled_ = 0;
    if (!has_header_) body_.resize(header_.size);
    has_header_ = !has_header_ && !body_.empty();
    if (!has_header_) handle();
    return true;
  }

  bool is_closed = false;
  std::optional<StageEnd> end;

 private:
  std::span<char> header_bytes() { return {reinterpret_cast<char*>(&header_), sizeof header_}; }

  void handle() {
    if (header_.kind == Kind::end) end = deserialize<StageEnd>(body_);
    if (output_ == nullptr) return;
    if (header_.kind == Kind::frames) output_->append(body_);
    if (header_.kind == Kind::progress && !body_.empty()) status_.set_message(body_);
  }

  int socket_;
  FrameStore* output_;
  TaskStatus& status_;
  StageMessage header_;
  bool has_header_ = false;
  std::string body_;
  std::size_t filled_ = 0;
};

/// Whether a process that runs the job's code may have ended itself in this way. Other signals come from
/// outside: from a user, or from the kernel when memory has run out.
bool is_crash(os::ExitStatus status) {
  constexpr std::array own_signals{0, SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGBUS, SIGTRAP};
  return std::ranges::count(own_signals, status.signal) > 0;
}

/// Throws if the stage's failure is not one that a record causes.
void require_stage_at_fault(const StageEnd& end) {
  if (end.outcome == StageEnd::Outcome::refused) throw os::BadSettings(end.error);
  const bool has_too_many_counters = end.error.find("mapreduce.job.counters.max") != std::string::npos;
  if (end.outcome == StageEnd::Outcome::broken || has_too_many_counters || tells_of_full_disk(end.error))
    throw os::Error(end.error);
}

/// Feeds a child and takes its output, until it ends or hangs.
class Watch {
 public:
  Watch(ForkedChild& child, StageFeed& feed, FrameStore* output, const StageChildParts& parts)
      : child_(child),
        sender_(child.socket(), feed),
        receiver_(child.socket(), output, parts.environment.status),
        parts_(parts) {}

  StageResult run(milliseconds patience) {
    for (Clock::time_point last_moved = Clock::now(); !receiver_.end;) {
      // The task's own timeout must not end the attempt while it waits for a child that hangs.
      parts_.environment.status.keep_alive();
      const auto silence = std::chrono::floor<milliseconds>(Clock::now() - last_moved);
      result_.longest_silence = std::max(result_.longest_silence, silence);
      const bool has_received = receiver_.receive();
      if (sender_.send() || has_received) {
        last_moved = Clock::now();
      } else if (const auto status = child_.try_wait()) {
        while (receiver_.receive()) {
        }
        if (!receiver_.end) return crashed(*status);
      } else if (patience > milliseconds(0) && silence >= patience) {
        return ended(Verdict::hung,
                     fmt::format("it timed out after {} ms without progress", patience.count()));
      } else {
        await();
      }
    }
    if (receiver_.end->outcome == StageEnd::Outcome::succeeded) {
      result_.counters = std::move(receiver_.end->counters);
      return result_;
    }
    require_stage_at_fault(*receiver_.end);
    return ended(Verdict::failed, receiver_.end->error);
  }

 private:
  void await() const {
    // A child that has closed its socket is about to exit.
    pollfd socket{.fd = receiver_.is_closed ? -1 : child_.socket(),
                  .events = static_cast<short>(sender_.is_done() ? POLLIN : POLLIN | POLLOUT),
                  .revents = 0};
    ::poll(&socket, 1, receiver_.is_closed ? 1 : 50);
  }

  StageResult crashed(os::ExitStatus status) {
    std::string error = "its worker ended with " + status.describe();
    // Where commands are the stages, the child runs none of the job's code.
    if (parts_.recipe.job.rules.runs_commands || !is_crash(status)) throw os::Error(error);
    return ended(Verdict::failed, std::move(error));
  }

  StageResult ended(Verdict verdict, std::string error) {
    result_.verdict = verdict;
    result_.error = std::move(error);
    return result_;
  }

  ForkedChild& child_;
  Sender sender_;
  Receiver receiver_;
  const StageChildParts& parts_;
  StageResult result_;
};

}  // namespace

StageProcess::StageProcess(const JobRecipe& recipe, const TaskEnvironment& environment, Stage stage)
    : recipe_(recipe),
      environment_(environment),
      stage_(std::move(stage)),
      earlier_children_(os::children()) {
  // No child needs the sort buffer. If it were forked too, each of its pages would later fault again.
  ::madvise(environment.memory.data(), environment.memory.size(), MADV_DONTFORK);
  // On a cluster the part file would have created the folder for side files, but it is now opened later.
  if (environment.clear_remote_output) environment.clear_remote_output();
}

StageResult StageProcess::run(StageFeed& feed, FrameStore* output, milliseconds patience) {
  StageChildParts parts{.recipe = recipe_,
                        .environment = environment_,
                        .stage = stage_,
                        .scratch_folders = {},
                        .is_probe = output == nullptr};
  // The name is never used twice, since a copy of the shipped files is taken for as long as the folder
  // exists.
  for (const std::string& folder : environment_.scratch.folders())
    os::make_folder(parts.scratch_folders.emplace_back(fmt::format("{}/try-{}", folder, children_started_)));
  ++children_started_;

  StageResult result;
  {
    ForkedChild child(parts, earlier_children_);
    result = Watch(child, feed, output, parts).run(patience);
  }
  // The folders of a run that counts stay until the attempt ends, since a side file may be a link into them.
  if (parts.is_probe || result.verdict != Verdict::passed) {
    for (const std::string& folder : parts.scratch_folders) os::remove_tree(folder);
    remove_side_files();
  }
  return result;
}

void StageProcess::remove_side_files() const {
  if (environment_.clear_remote_output) return environment_.clear_remote_output();
  const std::string& folder = environment_.output_folder;
  for (const os::FolderEntry& entry : os::list_folder(folder)) os::remove_tree(folder + "/" + entry.name);
  if (!os::list_folder(folder).empty())
    throw os::Error("cannot remove the side files of a failed try from " + os::printable(folder));
}

}  // namespace faro::task_runner
