#include "storage/preallocation.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <tuple>

namespace faro::storage {
namespace {

constexpr std::uint64_t smallest_step = std::uint64_t{4} << 20;
constexpr std::uint64_t largest_step = std::uint64_t{16} << 20;

/// Where the blocks of a file of `size` bytes end.
std::uint64_t reserved_end(std::uint64_t size) {
  if (size <= smallest_step) return size;
  return std::min(std::bit_ceil(size), (size + largest_step - 1) / largest_step * largest_step);
}

bool is_on_ext4(const os::File& file) {
  struct statfs system{};
  return ::fstatfs(file.descriptor(), &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
}

}  // namespace

void preallocate(const os::File& file, std::uint64_t size, std::uint64_t new_size) {
  const std::uint64_t from = reserved_end(size);
  if (new_size <= std::max(from, smallest_step) || !is_on_ext4(file)) return;
  ::fallocate(file.descriptor(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(from),
              static_cast<off_t>(reserved_end(new_size) - from));
}

void trim_preallocation(const os::File& file, std::uint64_t size) {
  if (reserved_end(size) > size && is_on_ext4(file))
    std::ignore = ::ftruncate(file.descriptor(), static_cast<off_t>(size));
}

}  // namespace faro::storage
