#include <gmock/gmock.h>

#include <random>

#include "faro/detail/hadoop_types.hpp"
#include "os/url_text.hpp"
#include "record/java/number_parsing.hpp"
#include "task_runner/shipping/command_words.hpp"
#include "task_runner/streaming/record_decoder.hpp"
#include "task_runner/streaming/record_encoder.hpp"
#include "tests/support/files.hpp"

namespace faro::task_runner {
namespace {

using test::unhex;
using testing::ElementsAre;
using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Kept final : RecordSink {
  void write(const RecordBatch& batch) override {
    for (const Record& record : batch.records()) pairs.emplace_back(record.key, record.value);
  }
  Pairs pairs;
};

Pairs decoded(const DecoderOptions& options, std::string_view bytes, std::size_t piece_size) {
  Kept kept;
  RecordDecoder decoder{options, kept};
  ByteQueue queue;
  for (std::size_t at = 0; at < bytes.size(); at += piece_size) {
    queue.append(bytes.substr(at, piece_size));
    queue.drop(decoder.decode(queue.held()));
  }
  decoder.finish(queue.held());
  return kept.pairs;
}

void expect_in_any_pieces(const DecoderOptions& options, std::string_view bytes, const Pairs& expected) {
  for (std::size_t size = 1; size <= bytes.size(); ++size) {
    EXPECT_EQ(decoded(options, bytes, size), expected) << "in pieces of " << size;
  }
}

std::string text(std::string_view payload) {
  std::string serialised;
  record::append_vint(serialised, static_cast<std::int64_t>(payload.size()));
  return serialised.append(payload);
}

Pairs texts(Pairs pairs) {
  for (auto& pair : pairs) pair = {text(pair.first), text(pair.second)};
  return pairs;
}

std::string encoded(const EncoderOptions& options, RecordTypes types, const Record& record) {
  ByteQueue queue;
  RecordEncoder{options, types}.encode({&record, 1}, queue);
  return std::string{queue.held()};
}

TEST(CommandWords, QuotesGroupTextAndEndWords) {
  EXPECT_THAT(command_words(R"(a"b c"d  --x='y' "" 'say "hi"')"),
              ElementsAre("a", "b c", "d", "--x=", "y", R"(say "hi")"));
  EXPECT_THAT(command_words("a\tb \\ 'open to the end"), ElementsAre("a\tb", "\\", "open to the end"));
}

TEST(CommandWords, AnyCommandSurvivesItsEncoding) {
  std::string every_byte;
  for (int code = 0; code < 256; ++code) every_byte += static_cast<char>(code);
  EXPECT_EQ(os::url_decoded(os::url_encoded(every_byte)), every_byte);
  EXPECT_EQ(os::url_encoded("echo ${a}+b"), "echo+%24%7Ba%7D%2Bb");
  EXPECT_EQ(os::url_decoded("100%+%zz%4", '+'), "100%+%zz%4");
}

TEST(RecordDecoder, LinesEndAtLfCrlfOrCr) {
  expect_in_any_pieces({}, "a\tb\tc\r\n\r\n\rd\r\r\n\n\te",
                       texts({{"a", "b\tc"}, {"", ""}, {"", ""}, {"d", ""}, {"", ""}, {"", ""}, {"", "e"}}));
}

TEST(RecordDecoder, TheKeyEndsAtTheNthSeparator) {
  expect_in_any_pieces({.separator = "::", .key_fields = 2}, "a::b::c::d\na::b\na:::::b\n",
                       texts({{"a::b", "c::d"}, {"a::b", ""}, {"a::", ":b"}}));
}

TEST(RecordDecoder, KeyOnlyTextKeepsItsTabs) {
  expect_in_any_pieces({.protocol = Protocol::key_only_text}, "a\tb\n", {{text("a\tb"), ""}});
}

TEST(RecordDecoder, BinaryRecordsMayBeCutAnywhere) {
  expect_in_any_pieces({.protocol = Protocol::raw_bytes}, unhex("00000001 0a 00000000"),
                       {{unhex("00000001 0a"), unhex("00000000")}});
  expect_in_any_pieces({.protocol = Protocol::typed_bytes},
                       unhex("09 0105 09 ff ff 07 00000001 61  0201 0200"),
                       {{unhex("00000006 09010509ffff"), unhex("00000006 070000000161")},
                        {unhex("00000002 0201"), unhex("00000002 0200")}});
}

TEST(RecordDecoder, RefusesBinaryOutputThatIsCutShortOrMalformed) {
  for (const auto* digits : {"00", "00000001 61", "ffffffff", "7fffffff 61"}) {
    EXPECT_THROW(decoded({.protocol = Protocol::raw_bytes}, unhex(digits), 3), BadOutput) << digits;
  }
  for (const auto* digits : {"0105", "20 00", "09 0105"}) {
    EXPECT_THROW(decoded({.protocol = Protocol::typed_bytes}, unhex(digits), 3), BadOutput) << digits;
  }
}

TEST(RecordDecoder, ReadsBackLinesOfAnyLength) {
  std::mt19937 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  Pairs pairs;
  std::string bytes;
  for (int i = 0; i < 3000; ++i) {
    const std::size_t size = i % 500 == 0 ? 100000 : random() % (i % 2 == 0 ? 4 : 300);
    pairs.emplace_back(text(std::to_string(i)), text(std::string(size, '\xff')));
    bytes += encoded({}, decoded_types(Protocol::text), {pairs.back().first, pairs.back().second});
  }
  for (const std::size_t size : {61U, 4096U, 1U << 30})
    EXPECT_TRUE(decoded({}, bytes, size) == pairs) << size;
}

TEST(RecordEncoder, WritesAnOffsetAndALineInEachProtocol) {
  const RecordTypes types{&record::long_type, &record::text_type};
  const auto key = unhex("0000000000000007");
  const Record record{key, "\2ab"};
  EXPECT_EQ(encoded({.separator = ", "}, types, record), "7, ab\n");
  EXPECT_EQ(encoded({.ignores_key = true}, types, record), "ab\n");
  EXPECT_EQ(encoded({.protocol = Protocol::key_only_text, .ignores_key = true}, types, record), "7\n");
  EXPECT_EQ(encoded({.protocol = Protocol::raw_bytes, .ignores_key = true}, types, record),
            unhex("00000008 0000000000000007 00000003 026162"));
  EXPECT_EQ(encoded({.protocol = Protocol::typed_bytes}, types, record),
            unhex("04 0000000000000007 07 00000002 6162"));
}

TEST(JavaNumbers, TakeWhatJavaTakes) {
  EXPECT_EQ(record::parse_java_long("+7"), 7);
  for (const auto* bad : {"", " 7", "+-7", "0x7", "7.0"})
    EXPECT_EQ(record::parse_java_long(bad), std::nullopt) << bad;
  EXPECT_EQ(record::parse_java_double(" -.5e1f "), -5.0);
  EXPECT_EQ(record::parse_java_double("1e999"), record::parse_java_double("+Infinity"));
  for (const auto* bad : {"", "-", "inf", "nan", "1,5"})
    EXPECT_EQ(record::parse_java_double(bad), std::nullopt) << bad;
}

}  // namespace
}  // namespace faro::task_runner
