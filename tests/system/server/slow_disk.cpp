// Preloaded into `faro serve`, this makes a disk hang. While the file $SLOW_DISK/hang exists, nothing below
// the folder $SLOW_DISK is in the page cache, and opening or reading it waits. With $PLAIN_DISK set,
// files refuse sendfile() and RWF_NOWAIT, as on some FUSE and network file systems.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <string>

namespace {

bool hangs(int descriptor) {
  const char* disk = std::getenv("SLOW_DISK");
  if (disk == nullptr) return false;
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return ::readlink(link.c_str(), path.data(), path.size() - 1) > 0 &&
         std::string(path.data()).starts_with(disk) &&
         ::access((std::string(disk) + "/hang").c_str(), F_OK) == 0;
}

bool refuses(int reason) {
  if (std::getenv("PLAIN_DISK") == nullptr) return false;
  errno = reason;
  return true;
}

template <class Function, class... Arguments>
auto wait_and_call(const char* name, int descriptor, Arguments... arguments) {
  while (hangs(descriptor)) ::usleep(5000);
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

int openat(int folder, const char* name, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return wait_and_call<decltype(openat)>("openat", folder, folder, name, flags, mode);
}

ssize_t pread(int file, void* into, size_t size, off_t offset) {
  return wait_and_call<decltype(pread)>("pread", file, file, into, size, offset);
}

ssize_t preadv(int file, const iovec* into, int count, off_t offset) {
  return wait_and_call<decltype(preadv)>("preadv", file, file, into, count, offset);
}

ssize_t sendfile(int socket, int file, off_t* offset, size_t size) {
  if (refuses(EINVAL)) return -1;
  return wait_and_call<decltype(sendfile)>("sendfile", file, socket, file, offset, size);
}

// The assembler name keeps this from clashing with the toolchain's own preadv2.
ssize_t wrap_preadv2(int file, const iovec* into, int count, off_t offset, int flags) __asm__("preadv2");

ssize_t wrap_preadv2(int file, const iovec* into, int count, off_t offset, int flags) {
  if ((flags & RWF_NOWAIT) != 0 && refuses(EOPNOTSUPP)) return -1;
  if ((flags & RWF_NOWAIT) != 0 && hangs(file)) {
    errno = EAGAIN;
    return -1;
  }
  return wait_and_call<decltype(preadv2)>("preadv2", file, file, into, count, offset, flags);
}
}
