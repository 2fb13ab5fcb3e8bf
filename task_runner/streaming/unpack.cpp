#include "task_runner/streaming/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <clocale>
#include <memory>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

/// libarchive brings libxml2 and ICU with it. Linked, they would slow the start of every faro process.
void* libarchive_symbol(const char* name) {
  static void* const library = ::dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL);
  void* const symbol = library != nullptr ? ::dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw os::BadSettings("-archives needs libarchive.so.13. Install libarchive13.");
  return symbol;
}

#define FARO_LIBARCHIVE(name) reinterpret_cast<decltype(&archive_##name)>(libarchive_symbol("archive_" #name))

/// libarchive turns names into the encoding of the thread's locale, and fails on those that it lacks.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  locale_t locale_ = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_ = ::uselocale(locale_);
};

void place_in(const std::string& folder, archive_entry* entry) {
  const char* const name = FARO_LIBARCHIVE(entry_pathname)(entry);
  FARO_LIBARCHIVE(entry_copy_pathname)(entry, (folder + "/" + (name != nullptr ? name : "")).c_str());
  if (const char* const target = FARO_LIBARCHIVE(entry_hardlink)(entry)) {
    FARO_LIBARCHIVE(entry_copy_hardlink)(entry, (folder + "/" + target).c_str());
  }
  FARO_LIBARCHIVE(entry_set_perm)(entry, 0755);
}

}  // namespace

void unpack_archive(const std::string& path, const std::string& folder) {
  constexpr std::size_t block_size = std::size_t{256} << 10;
  constexpr int safely =
      ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_TIME;
  const Utf8Locale locale;
  const std::unique_ptr<archive, int (*)(archive*)> reader{FARO_LIBARCHIVE(read_new)(),
                                                           FARO_LIBARCHIVE(read_free)};
  const auto check = [&](bool worked) {
    if (worked) return;
    const int number = FARO_LIBARCHIVE(errno)(reader.get());
    if (number == ENOSPC || number == EDQUOT || number == EFBIG || number == EIO) {
      throw os::IoError("unpack", path, number);
    }
    const char* const cause = FARO_LIBARCHIVE(error_string)(reader.get());
    throw os::BadSettings(fmt::format("cannot unpack {}: {}", os::printable(path),
                                      os::printable(cause != nullptr ? cause : "it is damaged")));
  };
  FARO_LIBARCHIVE(read_support_filter_all)(reader.get());
  FARO_LIBARCHIVE(read_support_format_tar)(reader.get());
  FARO_LIBARCHIVE(read_support_format_zip_seekable)(reader.get());
  check(FARO_LIBARCHIVE(read_open_filename)(reader.get(), path.c_str(), block_size) == ARCHIVE_OK);
  for (;;) {
    archive_entry* entry = nullptr;
    const int result = FARO_LIBARCHIVE(read_next_header)(reader.get(), &entry);
    if (result == ARCHIVE_EOF) break;
    check(result == ARCHIVE_OK || result == ARCHIVE_WARN);
    place_in(folder, entry);
    check(FARO_LIBARCHIVE(read_extract)(reader.get(), entry, safely) == ARCHIVE_OK);
  }
}

}  // namespace faro::task_runner
