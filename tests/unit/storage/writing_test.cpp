#include "storage/writing.hpp"

#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <random>

#include "os/error.hpp"
#include "os/file.hpp"
#include "storage/write_behind.hpp"
#include "tests/support/files.hpp"

namespace {
bool is_disk_nearly_full = false;
}  // namespace

/// Replaces the C library's function in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fstatfs(int descriptor, struct statfs* system) noexcept {
  const auto result = static_cast<int>(::syscall(SYS_fstatfs, descriptor, system));
  if (is_disk_nearly_full) system->f_bavail = 10'000;
  return result;
}

namespace faro::storage {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

/// Writes `size` random bytes in pieces of random sizes, closes the sink, and returns the bytes.
std::string fill(ByteSink& sink, std::size_t size) {
  std::mt19937 random(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view piece = rest.substr(0, random() % (std::size_t{1} << random() % 22));
    sink.write(piece);
    rest.remove_prefix(piece.size());
  }
  sink.close();
  return bytes;
}

class FullDisk final : public ByteSink {
 public:
  explicit FullDisk(std::size_t room) : room_(room) {}

  void write(std::string_view bytes) override {
    if (bytes.size() > room_) throw os::IoError("write", "the part", ENOSPC);
    room_ -= bytes.size();
  }
  void close() override { ADD_FAILURE() << "a part that is cut short was closed"; }

 private:
  std::size_t room_;
};

TEST(Part, TakesNoMoreOfTheDiskThanItsBytesNeed) {
  for (const std::size_t size : {4 * mib + 1, 8 * mib, 17 * mib}) {
    const test::TemporaryFolder folder;
    const std::string bytes = fill(*create_part(folder / "part", {}), size);
    EXPECT_TRUE(test::contents(folder / "part") == bytes) << size;
    EXPECT_LT(os::File::open(folder / "part").status().st_blocks * 512, size + mib);
  }
}

TEST(Part, ReservesNothingThatAnotherMayNeed) {
  const test::TemporaryFolder folder;
  const auto part = create_part(folder / "part", {});
  is_disk_nearly_full = true;
  part->write(std::string(5 * mib, 'x'));
  is_disk_nearly_full = false;
  EXPECT_LT(os::File::open(folder / "part").status().st_blocks * 512, 6 * mib);
}

TEST(WriteBehind, KeepsEveryByteInOrder) {
  for (const std::size_t size : {std::size_t{0}, std::size_t{1}, mib / 4, mib, 5 * mib + 3}) {
    const test::TemporaryFolder folder;
    const std::string bytes = fill(*write_behind(create_part(folder / "part", {})), size);
    EXPECT_TRUE(test::contents(folder / "part") == bytes) << size;
  }
}

TEST(WriteBehind, ThrowsAFailedWriteAtTheLatestWhenItIsClosed) {
  for (const std::size_t size : {std::size_t{1}, mib / 4, 3 * mib, 3 * mib + 1}) {
    for (const std::size_t room : {std::size_t{0}, size / 2, size - 1})
      EXPECT_THROW(fill(*write_behind(std::make_unique<FullDisk>(room)), size), os::IoError) << size;
  }
}

}  // namespace
}  // namespace faro::storage
