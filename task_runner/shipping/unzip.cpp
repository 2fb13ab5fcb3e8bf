#include "task_runner/shipping/unzip.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <climits>
#include <filesystem>
#include <functional>
#include <memory>

#include "codec/crc32.hpp"
#include "os/error.hpp"
#include "task_runner/shipping/zip_directory.hpp"

namespace faro::task_runner {
namespace {

namespace fs = std::filesystem;
using Output = std::function<void(std::string_view)>;
using Block = std::array<char, std::size_t{64} << 10>;

[[noreturn]] void refuse(const ZipEntry& entry, std::string_view cause) {
  throw os::CorruptData(fmt::format("its entry {} {}", os::printable(entry.name), cause));
}

/// Stops at damaged data, which the caller finds by the size and the checksum.
void inflate_all(os::ByteSource& deflated, const Output& output) {
  z_stream stream{};
  if (::inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner{&stream, ::inflateEnd};
  Block in;
  Block out;
  for (int result = Z_OK; result == Z_OK;) {
    if (stream.avail_in == 0) {
      stream.avail_in = static_cast<uInt>(deflated.read(in));
      stream.next_in = reinterpret_cast<Bytef*>(in.data());
    }
    stream.avail_out = out.size();
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    result = ::inflate(&stream, Z_NO_FLUSH);
    output({out.data(), out.size() - stream.avail_out});
  }
}

void read_content(const os::File& zip, const ZipEntry& entry, const Output& output) {
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
  const auto take = [&](std::string_view bytes) {
    size += bytes.size();
    if (size > entry.size) refuse(entry, "is damaged");
    checksum = codec::crc32(bytes, checksum);
    output(bytes);
  };
  os::RangeSource data(zip, entry.data_offset, entry.data_size);
  if (entry.is_deflated) {
    inflate_all(data, take);
  } else {
    Block block;
    while (const auto length = data.read(block)) take({block.data(), length});
  }
  if (size != entry.size || checksum != entry.checksum) refuse(entry, "is damaged");
}

/// Makes the entry's parent folders, and returns its path. A later entry replaces an earlier one.
fs::path make_room(const fs::path& folder, const ZipEntry& entry) {
  if (entry.name.find('\0') != std::string::npos) refuse(entry, "has a zero byte in its name");
  fs::path path = folder;
  for (const auto& step : fs::path{entry.name}.relative_path()) {
    if (step == ".." || fs::is_symlink(path)) refuse(entry, "leads out of the archive's folder");
    if (fs::is_regular_file(path)) refuse(entry, "lies in a file");
    fs::create_directory(path);
    path /= step;
  }
  if (entry.name.ends_with('/')) return path;
  if (fs::is_directory(fs::symlink_status(path))) refuse(entry, "has the name of a folder");
  fs::remove(path);
  return path;
}

void extract(const os::File& zip, const ZipEntry& entry, const fs::path& folder) {
  const auto path = make_room(folder, entry);
  if (entry.name.ends_with('/')) return;
  if (entry.is_link) {
    if (entry.size == 0 || entry.size >= PATH_MAX) refuse(entry, "is damaged");
    std::string target;
    read_content(zip, entry, [&](std::string_view bytes) { target += bytes; });
    fs::create_symlink(target, path);
    return;
  }
  auto file = os::File::create(path);
  read_content(zip, entry, [&](std::string_view bytes) { file.write(bytes); });
  const std::array<timespec, 2> times{{{entry.modified, 0}, {entry.modified, 0}}};
  ::futimens(file.descriptor(), times.data());
  file.close();
}

}  // namespace

void unzip(const std::string& path, const std::optional<std::string>& folder) {
  const auto zip = os::File::open(path);
  for (const auto& entry : read_zip_directory(zip)) {
    if (folder) {
      extract(zip, entry, *folder);
    } else {
      read_content(zip, entry, [](std::string_view /*bytes*/) {});
    }
  }
}

void visit_zip(const std::string& path, const EntryVisitor& visit) {
  const auto zip = os::File::open(path);
  for (const auto& entry : read_zip_directory(zip))
    visit(entry.name, [&](const ContentSink& sink) { read_content(zip, entry, sink); });
}

}  // namespace faro::task_runner
