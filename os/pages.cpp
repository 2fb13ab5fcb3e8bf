#include "os/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace faro::os {

void return_pages(std::span<char> bytes) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  void* start = bytes.data();
  std::size_t size = bytes.size();
  if (std::align(page, page, start, size) == nullptr) return;
  size -= size % page;
  // Without the first call, the kernel would in time fill the holes again to make huge pages.
  ::madvise(start, size, MADV_NOHUGEPAGE);
  ::madvise(start, size, MADV_DONTNEED);
}

}  // namespace faro::os
