#include "fetcher/map_files.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "tests/support/files.hpp"

namespace faro::fetcher {
namespace {

class MapFilesTest : public testing::Test {
 protected:
  /// Nothing here decodes a segment, so any bytes will do.
  WantedOutput write(TaskAttemptId map, const std::vector<std::string>& segments) {
    std::string data;
    index_format::SpillRecord index;
    for (const std::string& segment : segments) {
      index.push_back({.start_offset = data.size(), .raw_length = 0, .part_length = segment.size()});
      data += segment;
    }
    folder_.write(map.to_string() + "/file.out", data);
    folder_.write(map.to_string() + "/file.out.index", index_format::encode_index(index));
    return {map, folder_ / map.to_string()};
  }

  static std::string bytes_of(const MapFiles::Segment& segment) {
    if (!segment.file) return std::string(segment.bytes);
    std::string bytes(segment.place.part_length, '\0');
    bytes.resize(segment.file->read_at(segment.place.start_offset, bytes));
    return bytes;
  }

  test::TemporaryFolder folder_;
};

TEST_F(MapFilesTest, EachSegmentIsItsOwnInAnyOrderAndAnyMemory) {
  std::mt19937 random(1);
  std::vector<std::string> segments(200);
  for (std::string& segment : segments) {
    segment.resize(random() % 10 == 0 ? random() % 9000 : random() % 60);
    for (char& byte : segment) byte = static_cast<char>(random());
  }
  const WantedOutput output = write({.job = {}}, segments);
  for (const std::size_t memory : {0, 500, 2000, 1 << 20}) {
    MapFiles files(1, memory);
    std::uint32_t partition = 0;
    for (int step = 0; step < 600; ++step) {
      partition = (random() % 8 == 0 ? random() : partition + random() % 3) % segments.size();
      const MapFiles::Segment segment = files.find(output, partition);
      ASSERT_EQ(bytes_of(segment), segments[partition]) << memory << ", " << partition;
      EXPECT_LE(segment.window ? segment.window->bytes.size() : 0, memory);
    }
    EXPECT_THROW(files.find(output, segments.size()), os::CorruptData);
  }
}

TEST_F(MapFilesTest, TheNextSmallSegmentsNeedNoFileUntilTheyAreForgotten) {
  const WantedOutput output = write({.job = {}}, {"a", "b", "c"});
  MapFiles files(1, 1000);
  files.find(output, 0);
  std::filesystem::remove_all(output.folder);
  EXPECT_EQ(bytes_of(files.find(output, 2)), "c");
  files.forget(output.map);
  EXPECT_THROW(files.find(output, 2), os::IoError);
}

TEST_F(MapFilesTest, AnotherAttemptOfAMapGivesItsOwnBytes) {
  MapFiles files(1, 1000);
  files.find(write({.job = {}}, {"a", "b"}), 0);
  EXPECT_EQ(bytes_of(files.find(write({.job = {}, .attempt = 1}, {"x", "y"}), 1)), "y");
}

TEST_F(MapFilesTest, AllSmallSegmentsAreFoundOnlyWhenEveryMapHasOne) {
  const WantedOutput first = write({.job = {}}, {"a", "b", std::string(5000, 'c'), "d", "e", "f", "g"});
  const WantedOutput second = write({.job = {}, .task = 1}, {"A", "B", "C", "D", "E", "F", "G"});
  MapFiles files(2, 2000);
  const auto all = [&](std::uint32_t partition) {
    std::string bytes;
    for (const MapFiles::Segment& segment : files.find_all_small(partition)) bytes += segment.bytes;
    return bytes;
  };
  files.find(second, 0);
  EXPECT_EQ(all(1), "");
  files.find(first, 0);
  EXPECT_EQ(all(1), "bB");
  EXPECT_EQ(all(2), "");
  EXPECT_EQ(all(4), "eE");
  std::filesystem::remove_all(first.folder);
  EXPECT_EQ(all(0), "");
}

TEST_F(MapFilesTest, AFileThatIsCutShortGivesOnlyWhatItHas) {
  const WantedOutput output = write({.job = {}}, {"aa", "bb", "cc"});
  std::filesystem::resize_file(output.folder + "/file.out", 3);
  MapFiles files(1, 1000);
  EXPECT_EQ(bytes_of(files.find(output, 0)), "aa");
  EXPECT_EQ(bytes_of(files.find(output, 1)), "b");
}

}  // namespace
}  // namespace faro::fetcher
