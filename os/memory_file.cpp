#include "os/memory_file.hpp"

#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "os/error.hpp"

namespace faro::os {

File memory_file(const std::string& name) {
  // RHEL 7's kernel has this call, but its glibc has no function for it.
  Descriptor file(static_cast<int>(::syscall(SYS_memfd_create, name.c_str(), MFD_CLOEXEC)));
  if (!file) throw IoError("create in memory", name, errno);
  return {std::move(file), name};
}

}  // namespace faro::os
