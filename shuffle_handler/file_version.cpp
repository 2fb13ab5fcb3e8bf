#include "shuffle_handler/file_version.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "os/error.hpp"

namespace faro::shuffle_handler {

FileVersion FileVersion::of(const os::File& file) {
  struct statx status{};
  if (::statx(file.descriptor(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_BASIC_STATS, &status) != 0)
    throw os::IoError("examine", file.name(), errno);
  // Unsigned, since an owner can set a time that overflows.
  const auto nanoseconds = [](const statx_timestamp& time) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
  };
  return {.content = {.device = makedev(status.stx_dev_major, status.stx_dev_minor),
                      .inode = status.stx_ino,
                      .size = status.stx_size,
                      .modified_nanoseconds = nanoseconds(status.stx_mtime)},
          .changed_nanoseconds = nanoseconds(status.stx_ctime),
          .links = status.stx_nlink};
}

}  // namespace faro::shuffle_handler
