// Loaded with LD_PRELOAD, this adds a line to the file $SYNC_LOG for each sync, fadvise and rename: the
// call, a tab and the path. If $FOLDER_SYNC_ERROR is set, a folder's sync fails with that error number, and
// $PART_SYNC_ERROR does the same for a part's.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

void record(const std::string& call, const std::string& path) {
  const char* const name = std::getenv("SYNC_LOG");
  if (name == nullptr) return;
  const int log = ::open(name, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  const std::string line = call + "\t" + path + "\n";
  if (::write(log, line.data(), line.size()) < 0) std::abort();
  ::close(log);
}

std::string path_of(int descriptor) {
  std::array<char, PATH_MAX> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  if (::readlink(link.c_str(), path.data(), path.size() - 1) < 0) std::abort();
  return path.data();
}

}  // namespace

// The assembler names keep the wrappers from clashing with the C library's declarations.
extern "C" {
long wrap_fsync(int descriptor) __asm__("fsync");
long wrap_write_back(int descriptor, off_t offset, off_t size, unsigned flags) __asm__("sync_file_range");
int wrap_fadvise(int descriptor, off_t offset, off_t size, int advice) __asm__("posix_fadvise");
long wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to,
                    unsigned flags) __asm__("renameat2");
long wrap_rename(const char* from, const char* to) __asm__("rename");
}

long wrap_fsync(int descriptor) {
  const std::string path = path_of(descriptor);
  record("sync", path);
  struct stat status{};
  const char* error = nullptr;
  if (::fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) error = std::getenv("FOLDER_SYNC_ERROR");
  if (path.find("/part-") != std::string::npos) error = std::getenv("PART_SYNC_ERROR");
  if (error == nullptr) return ::syscall(SYS_fsync, descriptor);
  errno = std::stoi(error);
  return -1;
}

long wrap_write_back(int descriptor, off_t offset, off_t size, unsigned flags) {
  record("write-back", path_of(descriptor));
  return ::syscall(SYS_sync_file_range, descriptor, offset, size, flags);
}

int wrap_fadvise(int descriptor, off_t offset, off_t size, int advice) {
  if (advice == POSIX_FADV_DONTNEED)
    record("drop " + std::to_string(offset >> 20) + "+" + std::to_string(size >> 20), path_of(descriptor));
  return 0;
}

long wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  record("rename", to);
  const auto real = reinterpret_cast<decltype(&::renameat2)>(::dlsym(RTLD_NEXT, "renameat2"));
  return real(from_folder, from, to_folder, to, flags);
}

long wrap_rename(const char* from, const char* to) { return wrap_renameat2(AT_FDCWD, from, AT_FDCWD, to, 0); }
