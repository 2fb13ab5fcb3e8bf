#include "index_format/map_output.hpp"

#include <unistd.h>

#include "codec/crc32.hpp"
#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "index_format/ifile_writer.hpp"
#include "index_format/options.hpp"
#include "os/file.hpp"
#include "os/memory_stream.hpp"
#include "record/writables.hpp"
#include "tests/support/files.hpp"
#include "tests/support/memory_file.hpp"
#include "tests/support/samples.hpp"

namespace faro::index_format {
namespace {

using namespace test;

constexpr RecordTypes texts{&record::text_type, &record::text_type};

struct Stored {
  std::string bytes;
  SpillRecord index;
};

Stored store(const std::vector<Pairs>& partitions, const SegmentFormat& format = {}) {
  Stored stored;
  os::StringSink sink(stored.bytes);
  IFileWriter writer(sink, format);
  for (const Pairs& records : partitions) {
    for (const auto& [key, value] : records) writer.append({key, value});
    stored.index.push_back(writer.end_segment());
  }
  writer.flush();
  return stored;
}

Pairs drain(IFileReader reader) {
  Pairs records;
  do {
    for (Record record; reader.try_next(record);) records.emplace_back(record.key, record.value);
  } while (reader.refill());
  return records;
}

Pairs load(std::string_view bytes, const IndexRecord& place, const SegmentFormat& format = {},
           std::size_t buffer_size = 4096) {
  return drain({std::make_shared<test::MemoryFile>(bytes, "file.out"), place, format, texts, buffer_size});
}

std::vector<SegmentFormat> all_formats() {
  std::vector<SegmentFormat> formats{
      {}, {nullptr, std::string(16, 'k')}, {codec::find_codec("lz4", {}), std::string(32, 'k')}};
  for (const char* name : all_codecs) formats.push_back({codec::find_codec(name, {})});
  return formats;
}

TEST(IFile, HasHadoopsBytes) {
  const Stored stored = store({{{text("a"), text("1")}}, {}});
  EXPECT_EQ(stored.bytes, unhex("0202 0161 0131 ffff fca5be58  ffff ffff0000"));
  EXPECT_EQ(stored.index, (SpillRecord{{0, 8, 12}, {12, 2, 6}}));
  EXPECT_EQ(encode_index(stored.index).substr(48), unhex("00000000 1b560ee2"));
  EXPECT_EQ(store({{}}, {codec::find_codec("snappy", {})}).bytes,
            unhex("00000002 00000004 0204ffff b3853a81"));
  EXPECT_EQ(store({{}}, {codec::find_codec("lz4", {})}).bytes, unhex("00000002 00000003 20ffff bd7c4d60"));
}

TEST(IFile, RecordsOfAnySizeComeBackThroughAnyBuffer) {
  std::mt19937 random(1);
  std::vector<Pairs> partitions(5);
  for (int i = 0; i < 3000; ++i) {
    const std::size_t size = i % 1400 == 7 ? 300000 : random() % 260;
    partitions[i % 2 * 3].emplace_back(text(random_bytes(random, random() % 20)),
                                       text(random_bytes(random, size, 16)));
  }
  for (const SegmentFormat& format : all_formats()) {
    const Stored stored = store(partitions, format);
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      for (const std::size_t buffer_size : {1, 1 << 20})
        EXPECT_TRUE(load(stored.bytes, stored.index[i], format, buffer_size) == partitions[i])
            << format.describe();
    }
  }
}

TEST(IFile, PaddedRecordsGiveTheBytesOfPlainOnes) {
  std::mt19937 random(2);
  const std::string pool = random_bytes(random, 1000);
  std::vector<Record> records;
  Pairs copies;
  for (int i = 0; i < 40000; ++i) {
    const std::size_t most = i % 10 == 0 ? 300 : 24;
    const std::string_view key(pool.data() + random() % 100, random() % most);
    const std::size_t gap = i % 7 == 0 ? 1 : 0;
    const std::string_view value(key.data() + key.size() + gap, random() % most);
    records.push_back({key, value});
    copies.emplace_back(key, value);
  }
  for (const SegmentFormat& format : {SegmentFormat{}, SegmentFormat{codec::find_codec("lz4", {})}}) {
    std::string bytes;
    os::StringSink sink(bytes);
    IFileWriter writer(sink, format);
    for (int segment = 0; segment < 2; ++segment) {
      writer.append_padded(records);
      writer.end_segment();
    }
    writer.flush();
    EXPECT_TRUE(bytes == store({copies, copies}, format).bytes) << format.describe();
  }
}

TEST(IFile, SmallSegmentsShareLargeWrites) {
  struct Sizes final : ByteSink {
    void write(std::string_view bytes) override { seen.push_back(bytes.size()); }
    void close() override {}
    std::vector<std::size_t> seen;
  } sink;
  IFileWriter writer(sink, {});
  for (int i = 0; i < 50000; ++i) writer.end_segment();
  writer.flush();
  EXPECT_EQ(sink.seen, (std::vector<std::size_t>{256 << 10, 300000 - (256 << 10)}));
}

TEST(IFile, EveryFlippedBitAndEveryCutIsFound) {
  for (const SegmentFormat& format : all_formats()) {
    SCOPED_TRACE(format.describe());
    const Stored stored = store({{{text("key"), text("value")}, {text("more"), text("")}}}, format);
    const IndexRecord place = stored.index[0];
    for (std::size_t bit = 0; bit < 8 * stored.bytes.size(); ++bit) {
      std::string bytes = stored.bytes;
      bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
      EXPECT_TRUE(fails_with("file.out", [&] { load(bytes, place, format); })) << bit;
    }
    for (std::size_t size = 0; size < stored.bytes.size(); ++size) {
      EXPECT_TRUE(fails_with("file.out", [&] { load(stored.bytes.substr(0, size), place, format); }));
      EXPECT_TRUE(fails_with("file.out", [&] { load(stored.bytes, {0, place.raw_length, size}, format); }));
    }
    for (const std::uint64_t raw : {place.raw_length - 1, place.raw_length + 1, std::uint64_t{1} << 62})
      EXPECT_TRUE(fails_with("file.out", [&] { load(stored.bytes, {0, raw, place.part_length}, format); }));
  }
}

TEST(IFile, AnotherFormatIsRefusedWithTheSettingsInForce) {
  for (const SegmentFormat& written : all_formats()) {
    const Stored stored = store({{{text("key"), text(std::string(100, 'v'))}}}, written);
    for (const SegmentFormat& read : all_formats()) {
      if (read.describe() == written.describe()) continue;
      EXPECT_TRUE(
          fails_with("In force: " + read.describe(), [&] { load(stored.bytes, stored.index[0], read); }));
    }
  }
}

TEST(IFile, BadFramingIsRefusedWithItsCause) {
  const auto read = [](const char* hex) { return [=] { drain({unhex(hex), texts, "segment"}); }; };
  EXPECT_TRUE(fails_with("no end marker", read("0101 00 00")));
  EXPECT_TRUE(fails_with("follow the end marker", read("ffff 00")));
  EXPECT_TRUE(fails_with("runs past the end", read("0105 00 ffff")));
  EXPECT_TRUE(fails_with("limit of 2147483647", read("fe01 00 ffff")));
  EXPECT_TRUE(fails_with("limit of 2147483647", read("01 8c80000000 00 ffff")));
  EXPECT_TRUE(fails_with("mapreduce.map.output.value.class", read("0104 00 00000001 ffff")));
}

TEST(IFile, AFileThatWasFinishedTwiceIsRead) {
  for (const char* name : all_codecs) {
    const SegmentFormat format{codec::find_codec(name, {})};
    const Pairs records{{text("a"), text("1")}};
    Stored stored = store({records}, format);
    stored.bytes.resize(stored.bytes.size() - 4);
    os::StringSink sink(stored.bytes);
    format.codec->compress(sink)->close();
    os::append_big_endian(stored.bytes, codec::crc32(stored.bytes));
    EXPECT_EQ(load(stored.bytes, {0, 8, stored.bytes.size()}, format), records) << name;
  }
}

/// Writes runs of zeros as holes, so that a file of gigabytes takes little of the disk.
class SparseSink final : public ByteSink {
 public:
  explicit SparseSink(os::File& file) : file_(file) {}

  void write(std::string_view bytes) override {
    zeros_.resize(bytes.size());
    if (bytes != zeros_) return file_.write(bytes);
    ASSERT_GT(::lseek(file_.descriptor(), std::ssize(bytes), SEEK_CUR), 0);
  }
  void close() override {}

 private:
  os::File& file_;
  std::string zeros_;
};

TEST(IFile, SegmentsAndOffsetsPassFourGigabytes) {
  const test::TemporaryFolder folder;
  os::File file = os::File::create(folder / "file.out");
  SparseSink sink(file);
  IFileWriter writer(sink, {});
  const std::string value = text(std::string(std::size_t{16} << 20, '\0'));
  for (int i = 0; i < 260; ++i) writer.append({text("k"), value});
  SpillRecord index{writer.end_segment()};
  writer.append({text("last"), text("one")});
  index.push_back(writer.end_segment());
  writer.flush();
  folder.write("file.out.index", encode_index(index));

  EXPECT_GT(index[1].start_offset, std::uint64_t{1} << 32);
  const Verdict verdict =
      verify_map_output(folder / "file.out", folder / "file.out.index", {.format = {}, .types = texts});
  EXPECT_EQ(verdict.faults, std::vector<std::string>{});
  EXPECT_EQ(verdict.records, 261U);
}

TEST(SpillIndex, DamageIsRefusedByName) {
  const std::string good = encode_index({{0, 8, 12}});
  EXPECT_EQ(decode_index(good, "name"), (SpillRecord{{0, 8, 12}}));
  for (const std::size_t size : {0, 7, 31})
    EXPECT_TRUE(fails_with("name: an index has 24", [&] { decode_index(good.substr(0, size), "name"); }));
  EXPECT_TRUE(fails_with("checksum", [&] { decode_index("\1" + good.substr(1), "name"); }));
  EXPECT_TRUE(
      fails_with("partition 1 has a negative", [] { decode_index(encode_index({{}, {0, ~0ULL, 6}}), ""); }));
}

TEST(SpillIndex, TheMostPartitionsAreReadAndOneMoreIsRefused) {
  EXPECT_EQ(decode_index(encode_index(SpillRecord(max_partitions)), "").size(), max_partitions);
  const test::TemporaryFolder folder;
  for (const off_t size : {static_cast<off_t>(max_index_size + 24), off_t{5} << 30}) {
    ASSERT_EQ(::truncate(folder.write("index", "").c_str(), size), 0);
    EXPECT_TRUE(fails_with("limit of 1048576 partitions", [&] { read_index(folder / "index"); }));
  }
}

TEST(SegmentFormat, EncryptionNeedsAnAesKey) {
  const auto settings = settings_of({{"mapreduce.job.encrypted-intermediate-data", "true"}});
  EXPECT_TRUE(fails_with<os::BadSettings>("--spill-key-file", [&] { segment_format(settings, ""); }));
  EXPECT_TRUE(
      fails_with<os::BadSettings>("newline", [&] { segment_format(settings, "0123456789abcdef\n"); }));
}

TEST(SegmentFormat, EqualSegmentsNeverShareAKeyStream) {
  const std::vector<Pairs> partitions{{{text("a secret key"), text("a secret value")}}};
  const SegmentFormat format{nullptr, std::string(24, 'k')};
  const std::string first = store(partitions, format).bytes;
  EXPECT_EQ(first.find("secret"), std::string::npos);
  EXPECT_NE(first.substr(24), store(partitions, format).bytes.substr(24));
}

}  // namespace
}  // namespace faro::index_format
