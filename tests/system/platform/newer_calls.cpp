// The toolchain's glibc lacks statx, preadv2 and renameat2, so a build with it makes them through syscall().
// Preloaded beside another library of the tests, this sends them to that library's functions of those names.

#ifdef FARO_SYS_STATX

#include <dlfcn.h>

namespace {

using Function = long (*)(long, ...);

Function find(void* where, const char* name) { return reinterpret_cast<Function>(::dlsym(where, name)); }

}  // namespace

// The assembler name keeps the wrapper from clashing with the C library's declaration.
extern "C" long wrap_syscall(long, long, long, long, long, long, long) __asm__("syscall");

long wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  if (number == FARO_SYS_STATX) return static_cast<int>(find(RTLD_DEFAULT, "statx")(a, b, c, d, e));
  if (number == FARO_SYS_RENAMEAT2) return static_cast<int>(find(RTLD_DEFAULT, "renameat2")(a, b, c, d, e));
  // The system call takes its offset in two words, of which the second is 0.
  if (number == FARO_SYS_PREADV2) return find(RTLD_DEFAULT, "preadv2")(a, b, c, d, f);
  static const Function real = find(RTLD_NEXT, "syscall");
  return real(number, a, b, c, d, e, f);
}

#endif
