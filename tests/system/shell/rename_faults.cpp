// Loaded with LD_PRELOAD, this disturbs the renames that involve the folder in WATCHED_FOLDER.
//   NO_EXCHANGE=1   renameat2 takes no flags, as on NFS.
//   KILL_AFTER=N    The process is killed just after the Nth such rename.
//   FAIL_AT=N       The Nth such rename fails with EIO.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace {

long number_in(const char* variable) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? 0 : std::strtol(text, nullptr, 10);
}

bool is_watched(const char* path) {
  const char* const watched = std::getenv("WATCHED_FOLDER");
  return watched != nullptr && std::strcmp(path, watched) == 0;
}

int disturbed_rename(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  static long seen = 0;
  if (flags != 0 && number_in("NO_EXCHANGE") != 0) {
    errno = EINVAL;
    return -1;
  }
  const long turn = is_watched(from) || is_watched(to) ? ++seen : -1;
  if (turn == number_in("FAIL_AT")) {
    errno = EIO;
    return -1;
  }
  const long result = ::syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
  if (turn == number_in("KILL_AFTER")) ::kill(::getpid(), SIGKILL);
  return static_cast<int>(result);
}

}  // namespace

extern "C" int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  return disturbed_rename(from_folder, from, to_folder, to, flags);
}

extern "C" int rename(const char* from, const char* to) {
  return disturbed_rename(AT_FDCWD, from, AT_FDCWD, to, 0);
}
