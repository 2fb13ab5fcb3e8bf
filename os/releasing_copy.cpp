#include "os/releasing_copy.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace faro::os {

char* releasing_copy(char* out, std::string_view bytes) {
  if (bytes.size() > large_data_size) {
    // The first and last pages may also hold other data, so they are kept.
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    const std::size_t to_next_page = page - reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
    out += bytes.copy(out, to_next_page);
    for (bytes.remove_prefix(to_next_page); bytes.size() >= large_data_size;
         bytes.remove_prefix(large_data_size)) {
      out += bytes.copy(out, large_data_size);
      // A failure only means that the memory stays in use.
      ::madvise(const_cast<char*>(bytes.data()), large_data_size, MADV_DONTNEED);
    }
  }
  return out + bytes.copy(out, bytes.size());
}

}  // namespace faro::os
