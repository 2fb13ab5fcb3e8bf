#include "storage/preallocation.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>

namespace faro::storage {
namespace {

constexpr std::uint64_t smallest_step = std::uint64_t{4} << 20;
constexpr std::uint64_t largest_step = std::uint64_t{16} << 20;
/// On a fuller disk, what is reserved for one part might be needed for another.
constexpr std::uint64_t least_free = std::uint64_t{4} << 30;

/// Where the blocks of a file of `size` bytes end.
std::uint64_t reserved_end(std::uint64_t size) {
  if (size <= smallest_step) return size;
  return std::min(std::bit_ceil(size), (size + largest_step - 1) / largest_step * largest_step);
}

/// How many bytes are free on the file's disk. Empty if it does not have ext4.
std::optional<std::uint64_t> free_on_ext4(const os::File& file) {
  struct statfs system{};
  if (::fstatfs(file.descriptor(), &system) != 0 || system.f_type != EXT4_SUPER_MAGIC) return std::nullopt;
  return system.f_bavail * static_cast<std::uint64_t>(system.f_bsize);
}

}  // namespace

void preallocate(const os::File& file, std::uint64_t size, std::uint64_t new_size) {
  const std::uint64_t from = reserved_end(size);
  if (new_size <= std::max(from, smallest_step) || free_on_ext4(file).value_or(0) < least_free) return;
  ::fallocate(file.descriptor(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(from),
              static_cast<off_t>(reserved_end(new_size) - from));
}

void trim_preallocation(const os::File& file, std::uint64_t size) {
  if (reserved_end(size) > size && free_on_ext4(file))
    std::ignore = ::ftruncate(file.descriptor(), static_cast<off_t>(size));
}

}  // namespace faro::storage
