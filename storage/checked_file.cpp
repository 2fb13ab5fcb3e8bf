#include "storage/checked_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "codec/crc32.hpp"
#include "faro/detail/big_endian.hpp"
#include "os/error.hpp"
#include "os/file.hpp"
#include "storage/path.hpp"
#include "storage/writing.hpp"

namespace faro::storage {
namespace {

// A .crc file has this mark, the size of a chunk, and then the CRC-32 of each chunk of the data.
constexpr std::string_view mark{"crc\0", 4};
constexpr std::size_t header_size = 8;
constexpr std::size_t sum_size = 4;
constexpr std::uint32_t largest_chunk = 64 << 20;

std::string read_range(const RandomAccessSource& file, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(offset, bytes));
  return bytes;
}

class CheckedFile final : public RandomAccessSource {
 public:
  CheckedFile(std::unique_ptr<RandomAccessSource> data, os::File sums, std::uint64_t chunk_size)
      : data_(std::move(data)), sums_(std::move(sums)), chunk_size_(chunk_size) {
    if (sums_.size() != header_size + sum_size * chunks_in(data_->size())) refuse("its length");
  }

  std::size_t read_at(std::uint64_t offset, std::span<char> into) const override {
    const std::size_t got = data_->read_at(offset, into);
    if (got > 0) check(offset, {into.data(), got});
    return got;
  }

  [[nodiscard]] std::uint64_t size() const override { return data_->size(); }
  [[nodiscard]] std::string_view name() const override { return data_->name(); }

 private:
  [[nodiscard]] std::uint64_t chunks_in(std::uint64_t bytes) const {
    return (bytes + chunk_size_ - 1) / chunk_size_;
  }

  void check(std::uint64_t offset, std::string_view bytes) const {
    const std::uint64_t first = offset / chunk_size_;
    const std::uint64_t end = offset + bytes.size();
    const std::string sums =
        read_range(sums_, header_size + sum_size * first, sum_size * (chunks_in(end) - first));
    for (std::size_t at = 0; at + sum_size <= sums.size(); at += sum_size) {
      const std::uint64_t start = (first + at / sum_size) * chunk_size_;
      // The first and the last chunk may lie partly outside `bytes`.
      const std::uint32_t sum = start >= offset && start + chunk_size_ <= end
                                    ? codec::crc32(bytes.substr(start - offset, chunk_size_))
                                    : codec::crc32(read_range(*data_, start, chunk_size_));
      if (sum != os::load_big_endian<std::uint32_t>(&sums[at]))
        refuse(fmt::format("the chunk at byte {}", start));
    }
  }

  [[noreturn]] void refuse(std::string_view part) const {
    throw os::CorruptData(fmt::format(
        "{} is damaged: {} does not match the checksums in {}. If the file was changed on purpose, remove "
        "that .crc file.",
        os::printable(name()), part, os::printable(sums_.name())));
  }

  std::unique_ptr<RandomAccessSource> data_;
  os::File sums_;
  std::uint64_t chunk_size_;
};

}  // namespace

std::unique_ptr<RandomAccessSource> checked_by_crc_file(std::unique_ptr<RandomAccessSource> file,
                                                        const std::string& path) {
  const std::string sums_path = crc_file_of(path);
  // As in Hadoop, a .crc file that cannot be used is passed over.
  std::error_code missing;
  if (!std::filesystem::is_regular_file(sums_path, missing) || ::access(sums_path.c_str(), R_OK) != 0)
    return file;
  os::File sums = os::File::open(sums_path);
  const std::string header = read_range(sums, 0, header_size);
  if (header.size() < header_size || !header.starts_with(mark)) return file;
  const auto chunk_size = os::load_big_endian<std::uint32_t>(&header[mark.size()]);
  if (chunk_size == 0 || chunk_size > largest_chunk) return file;
  return std::make_unique<CheckedFile>(std::move(file), std::move(sums), chunk_size);
}

std::string crc_file_of(const std::string& path) {
  return joined(parent_of(path), "." + name_of(path) + ".crc");
}

bool is_crc_file(std::string_view name) { return name.starts_with('.') && name.ends_with(".crc"); }

void write_crc_file(const std::string& path, const WriteOptions& options) {
  constexpr std::uint32_t chunk_size = 512;
  os::File data = os::File::open(path);
  const auto file = create_file(crc_file_of(path), options);
  std::string sums(mark);
  os::append_big_endian(sums, chunk_size);
  std::string buffer(std::size_t{chunk_size} << 11, '\0');
  while (const std::size_t size = data.read_fully(buffer)) {
    const std::string_view bytes(buffer.data(), size);
    for (std::size_t at = 0; at < size; at += chunk_size)
      os::append_big_endian(sums, codec::crc32(bytes.substr(at, chunk_size)));
    file->write(sums);
    sums.clear();
  }
  file->write(sums);
  file->close();
}

}  // namespace faro::storage
