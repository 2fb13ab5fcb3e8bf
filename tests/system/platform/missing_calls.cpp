// Loaded with LD_PRELOAD, this fails every flock or statx with the errno in FLOCK_ERROR or STATX_ERROR.

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace {

bool fails(const char* variable) {
  const char* const number = std::getenv(variable);
  if (number != nullptr) errno = static_cast<int>(std::strtol(number, nullptr, 10));
  return number != nullptr;
}

}  // namespace

// The assembler names keep the wrappers from clashing with the C library's declarations.
extern "C" long wrap_flock(long descriptor, long operation) __asm__("flock");
extern "C" int wrap_statx(long folder, long path, long flags, long mask, long status) __asm__("statx");

long wrap_flock(long descriptor, long operation) {
  return fails("FLOCK_ERROR") ? -1 : ::syscall(SYS_flock, descriptor, operation);
}

int wrap_statx(long folder, long path, long flags, long mask, long status) {
  const auto real = reinterpret_cast<decltype(&wrap_statx)>(::dlsym(RTLD_NEXT, "statx"));
  return fails("STATX_ERROR") ? -1 : real(folder, path, flags, mask, status);
}
