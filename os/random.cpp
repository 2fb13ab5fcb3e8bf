#include "os/random.hpp"

#include <unistd.h>

#include <cerrno>

#include "os/error.hpp"
#include "os/hex.hpp"

namespace faro::os {

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (::getentropy(bytes.data(), count) != 0) throw IoError("read", "the kernel's random bytes", errno);
  return bytes;
}

std::string random_name() { return to_hex(random_bytes(8)); }

}  // namespace faro::os
