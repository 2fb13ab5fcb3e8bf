// Loaded with LD_PRELOAD, this counts the file and socket calls of all of a job's processes, and spoils one.
// support/spoiled_jobs.py lays out the plan, in the file that FARO_FAULT_PLAN names.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <tuple>

namespace {

enum class Fault : std::int64_t {
  error,      ///< The chosen call fails.
  full_disk,  ///< From the chosen call on, every call that needs room on a disk fails.
  kill,       ///< The process that makes the chosen call is killed.
  stutter,    ///< Every transfer is interrupted or cut short, by turns.
};

struct Plan {
  Fault fault;
  std::int64_t chosen;
  std::atomic<std::int64_t> calls;
  /// The name of the first call that was spoiled.
  std::array<char, 32> spoiled;
};

/// How a call is made and how it fails.
struct Call {
  std::string_view name;
  int error;
  /// Its first argument is a descriptor, and it is only spoiled on files and sockets.
  bool moves_bytes = false;
  /// The argument that holds a count of bytes, if any.
  int size_argument = -1;
  long failure = -1;
};

/// Every wrapped function takes and returns integers or pointers, so one signature carries them all.
using Arguments = std::array<long, 6>;
using Function = long (*)(long, long, long, long, long, long);

Plan* map_plan() {
  const char* const path = std::getenv("FARO_FAULT_PLAN");
  if (path == nullptr) return nullptr;
  const auto file = static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, O_RDWR));
  void* const plan = ::mmap(nullptr, sizeof(Plan), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (plan == MAP_FAILED) std::abort();
  ::syscall(SYS_close, file);
  return static_cast<Plan*>(plan);
}

Plan* const plan = map_plan();

/// Zero for the standard streams, which carry the report of the fault.
mode_t kind_of(long descriptor) {
  struct stat status{};
  const auto number = static_cast<int>(descriptor);
  return number > STDERR_FILENO && ::syscall(SYS_fstat, number, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

bool is_spoiled(const Call& call, mode_t kind, std::int64_t number) {
  switch (plan->fault) {
    case Fault::full_disk:
      return number >= plan->chosen && call.error == ENOSPC && kind != S_IFSOCK;
    case Fault::stutter:
      return call.size_argument >= 0;
    default:
      return number == plan->chosen;
  }
}

long intercept(const Call& call, Function real, Arguments arguments) {
  const auto pass_on = [&] { return std::apply(real, arguments); };
  const mode_t kind = call.moves_bytes ? kind_of(arguments[0]) : 0;
  if (plan == nullptr || (call.moves_bytes && kind != S_IFREG && kind != S_IFSOCK)) return pass_on();
  const std::int64_t number = plan->calls++;
  if (!is_spoiled(call, kind, number)) return pass_on();
  if (plan->spoiled[0] == 0) call.name.copy(plan->spoiled.data(), plan->spoiled.size());

  int error = call.error;
  if (plan->fault == Fault::kill) {
    ::kill(::getpid(), SIGKILL);
  } else if (plan->fault == Fault::stutter) {
    long& size = arguments[call.size_argument];
    size -= size / 2;
    if (number % 3 != 0) return pass_on();
    error = EINTR;
  } else if (call.name == "close") {
    pass_on();
  } else if (kind == S_IFSOCK) {
    ::shutdown(static_cast<int>(arguments[0]), SHUT_RDWR);
    error = ECONNRESET;
  }
  errno = error;
  return call.failure;
}

}  // namespace

// The assembler name keeps each wrapper from clashing with the C library's declaration.
#define FARO_WRAP(name, ...)                                                        \
  extern "C" long wrap_##name(long, long, long, long, long, long) __asm__(#name);   \
  long wrap_##name(long a, long b, long c, long d, long e, long f) {                \
    static const auto real = reinterpret_cast<Function>(::dlsym(RTLD_NEXT, #name)); \
    return intercept({#name, __VA_ARGS__}, real, {a, b, c, d, e, f});               \
  }

FARO_WRAP(open, EIO)
FARO_WRAP(openat, EMFILE)
FARO_WRAP(opendir, EIO, false, -1, 0)
FARO_WRAP(fdopendir, EIO, false, -1, 0)
FARO_WRAP(readdir, EIO, false, -1, 0)
FARO_WRAP(stat, EIO)
FARO_WRAP(statx, EIO)
FARO_WRAP(lstat, EIO)
FARO_WRAP(fstat, EIO)
FARO_WRAP(fstatat, EIO)
FARO_WRAP(mkdir, ENOSPC)
FARO_WRAP(mkdirat, ENOSPC)
FARO_WRAP(mkdtemp, ENOSPC, false, -1, 0)
FARO_WRAP(rename, ENOSPC)
FARO_WRAP(renameat2, ENOSPC)
FARO_WRAP(unlink, EIO)
FARO_WRAP(unlinkat, EIO)
FARO_WRAP(rmdir, EIO)
FARO_WRAP(flock, ENOLCK)
FARO_WRAP(fsync, EIO)
FARO_WRAP(fdatasync, EIO)
FARO_WRAP(close, EIO, true)
FARO_WRAP(read, EIO, true, 2)
FARO_WRAP(pread, EIO, true, 2)
FARO_WRAP(preadv, EIO, true)
FARO_WRAP(preadv2, EIO, true)
FARO_WRAP(write, ENOSPC, true, 2)
FARO_WRAP(pwrite, ENOSPC, true, 2)
FARO_WRAP(writev, ENOSPC, true)
FARO_WRAP(pipe2, EMFILE)
FARO_WRAP(socket, EMFILE)
FARO_WRAP(socketpair, EMFILE)
FARO_WRAP(bind, EADDRINUSE)
FARO_WRAP(listen, EADDRINUSE)
FARO_WRAP(getsockname, ENOBUFS)
FARO_WRAP(connect, ECONNREFUSED)
FARO_WRAP(accept, EMFILE)
FARO_WRAP(accept4, EMFILE)
FARO_WRAP(recv, ECONNRESET, true, 2)
FARO_WRAP(recvmsg, ECONNRESET, true)
FARO_WRAP(send, ECONNRESET, true, 2)
FARO_WRAP(sendmsg, ECONNRESET, true)
FARO_WRAP(sendfile, ECONNRESET, true, 3)
FARO_WRAP(epoll_create1, EMFILE)
FARO_WRAP(eventfd, EMFILE)
FARO_WRAP(timerfd_create, EMFILE)
FARO_WRAP(signalfd, EMFILE)
