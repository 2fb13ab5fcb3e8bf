#include "task_runner/shipping/untar.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <zlib.h>

#include <clocale>
#include <memory>
#include <vector>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

#ifdef FARO_LINKS_LIBARCHIVE

bool has_libarchive() { return true; }

#define FARO_LIBARCHIVE(name) archive_##name

#else

/// libarchive is loaded on demand. The system's build depends on libxml2 and ICU, which would slow the start
/// of every faro process if they were linked.
void* libarchive() {
  static void* const library = ::dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL);
  return library;
}

bool has_libarchive() { return libarchive() != nullptr; }

void* libarchive_symbol(const char* name) {
  void* const symbol = has_libarchive() ? ::dlsym(libarchive(), name) : nullptr;
  if (symbol == nullptr) throw os::BadSettings("a tar file needs libarchive.so.13. Install libarchive13.");
  return symbol;
}

#define FARO_LIBARCHIVE(name) reinterpret_cast<decltype(&archive_##name)>(libarchive_symbol("archive_" #name))

#endif

/// Switches this thread to the C locale. In a UTF-8 locale libarchive normalises names to NFC. In the C
/// locale it cannot convert a non-ASCII name, warns, and keeps the name's bytes.
class PlainLocale {
 public:
  PlainLocale() = default;
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() {
    ::uselocale(previous_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  locale_t locale_ = ::newlocale(LC_CTYPE_MASK, "C", nullptr);
  locale_t previous_ = ::uselocale(locale_);
};

/// The bytes of a file, decompressed if it is gzip. libarchive's own gzip filter ignores the checksum.
class GunzippedFile {
 public:
  explicit GunzippedFile(const std::string& path)
      : path_(path), file_(::gzopen(path.c_str(), "rbe"), ::gzclose) {
    if (!file_) throw os::IoError("open", path, errno);
  }

  /// Returns the size of the next block: 0 at the end, and negative after an error.
  int read(const void** block) {
    *block = block_.data();
    const int size = ::gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size()));
    if (size < 0) error_number_ = errno;
    // Newer versions of zlib forget a cut at the next read.
    if (code_ == Z_OK) ::gzerror(file_.get(), &code_);
    return size;
  }

  /// The checksum comes last, after the end of the tar data.
  void read_to_end() {
    const void* block = nullptr;
    while (read(&block) > 0) continue;
    throw_if_failed();
  }

  void throw_if_failed() const {
    if (code_ == Z_ERRNO) throw os::IoError("read", path_, error_number_);
    if (code_ == Z_BUF_ERROR) throw os::CorruptData("it is cut short");
    if (code_ != Z_OK) throw os::CorruptData("its gzip data is damaged");
  }

 private:
  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::vector<char> block_ = std::vector<char>(std::size_t{256} << 10);
  int code_ = Z_OK;
  int error_number_ = 0;
};

la_ssize_t read_block(archive* /*reader*/, void* file, const void** block) {
  return static_cast<GunzippedFile*>(file)->read(block);
}

void place_in(const std::string& folder, archive_entry* entry) {
  const char* const name = FARO_LIBARCHIVE(entry_pathname)(entry);
  if (name == nullptr) throw os::CorruptData("an entry has no name");
  FARO_LIBARCHIVE(entry_copy_pathname)(entry, (folder + "/" + name).c_str());
  if (const char* const target = FARO_LIBARCHIVE(entry_hardlink)(entry)) {
    FARO_LIBARCHIVE(entry_copy_hardlink)(entry, (folder + "/" + target).c_str());
  }
  FARO_LIBARCHIVE(entry_set_perm)(entry, 0755);
}

/// Returns false if the current entry is damaged.
bool read_content(archive* reader, const ContentSink& sink) {
  std::vector<char> block(std::size_t{64} << 10);
  for (;;) {
    const la_ssize_t size = FARO_LIBARCHIVE(read_data)(reader, block.data(), block.size());
    if (size <= 0) return size == 0;
    sink({block.data(), static_cast<std::size_t>(size)});
  }
}

void read_entries(const std::string& path, GunzippedFile& file, const std::optional<std::string>& folder,
                  const EntryVisitor& visit = {}) {
  constexpr int safely =
      ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_TIME;
  const PlainLocale locale;
  const std::unique_ptr<archive, int (*)(archive*)> reader{FARO_LIBARCHIVE(read_new)(),
                                                           FARO_LIBARCHIVE(read_free)};
  const auto cause = [&]() -> std::string_view {
    const char* const text = FARO_LIBARCHIVE(error_string)(reader.get());
    return text != nullptr ? text : "it is damaged";
  };
  const auto check = [&](bool worked) {
    if (worked) return;
    file.throw_if_failed();
    const int number = FARO_LIBARCHIVE(errno)(reader.get());
    if (number == ENOSPC || number == EDQUOT || number == EFBIG || number == EIO) {
      throw os::IoError("unpack into", folder.value_or(path), number);
    }
    throw os::CorruptData(os::printable(cause()));
  };
  FARO_LIBARCHIVE(read_support_format_tar)(reader.get());
  check(FARO_LIBARCHIVE(read_open)(reader.get(), &file, nullptr, read_block, nullptr) == ARCHIVE_OK);
  for (;;) {
    archive_entry* entry = nullptr;
    const int result = FARO_LIBARCHIVE(read_next_header)(reader.get(), &entry);
    if (result == ARCHIVE_EOF) break;
    const bool kept_bytes = result == ARCHIVE_WARN && cause().find("convert") != std::string_view::npos;
    check(result == ARCHIVE_OK || kept_bytes);
    if (visit) {
      const char* const name = FARO_LIBARCHIVE(entry_pathname)(entry);
      visit(name != nullptr ? name : "",
            [&](const ContentSink& sink) { check(read_content(reader.get(), sink)); });
    }
    if (!folder) continue;
    place_in(*folder, entry);
    check(FARO_LIBARCHIVE(read_extract)(reader.get(), entry, safely) == ARCHIVE_OK);
  }
  // libarchive accepts a file that is truncated between two entries, so check for the end-of-archive marker.
  const bool has_end_mark =
      FARO_LIBARCHIVE(filter_bytes)(reader.get(), 0) > FARO_LIBARCHIVE(read_header_position)(reader.get());
  if (!has_end_mark) throw os::CorruptData("it is cut short");
}

}  // namespace

void untar(const std::string& path, const std::optional<std::string>& folder) {
  GunzippedFile file(path);
  // A client of YARN only checks archives, so it need not have libarchive.
  if (folder || has_libarchive()) read_entries(path, file, folder);
  file.read_to_end();
}

void visit_tar(const std::string& path, const EntryVisitor& visit) {
  GunzippedFile file(path);
  read_entries(path, file, std::nullopt, visit);
}

}  // namespace faro::task_runner
