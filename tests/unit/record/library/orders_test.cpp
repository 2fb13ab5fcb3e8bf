// The orders themselves are tested against the real comparators, in tests/hadoop/yarn. A reduce also gives
// them bytes from the network, which may be anything.

#include "record/library/orders.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace faro::record {
namespace {

using namespace std::string_literals;
using Kind = AvroType::Kind;

bool covers(const KeyOrder& order, const std::string& key) {
  std::string form;
  return order.normalise(key, form);
}

TEST(LibraryOrders, AKeyThatIsCutShortIsNotCovered) {
  const auto order = pig_order("Tuple", {}, {});
  const std::string key = "\0\x26\x03\1\2\3\4\x0f\0\2ab"s;
  EXPECT_TRUE(covers(*order, key));
  for (std::size_t size = 0; size < key.size(); ++size)
    EXPECT_FALSE(covers(*order, key.substr(0, size))) << size;
}

TEST(LibraryOrders, EndlessNestingIsNotCovered) {
  EXPECT_FALSE(covers(*pig_order("Tuple", {}, {}), '\0' + std::string(1'000'000, '\x25')));
  EXPECT_FALSE(covers(*avro_order({{.kind = Kind::record, .parts = {{.type = 0}}}}), ""));
}

TEST(LibraryOrders, AnAvroArrayCannotClaimAnyNumberOfNulls) {
  const auto order = avro_order({{.kind = Kind::array, .parts = {{.type = 1}}}, {.kind = Kind::null}});
  EXPECT_TRUE(covers(*order, "\6\0"s));
  EXPECT_FALSE(covers(*order, "\xfe\xff\xff\xff\xff\xff\x7f\0"s));
}

TEST(LibraryOrders, AnAvroArrayIsTheSameInAnyBlocks) {
  const auto order = avro_order({{.kind = Kind::array, .parts = {{.type = 1}}}, {.kind = Kind::integer}});
  EXPECT_EQ(order->compare("\4\2\4\0"s, "\2\2\1\2\4\0"s), 0);
  EXPECT_LT(order->compare("\2\2\0"s, "\2\2\1\2\4\0"s), 0);
}

TEST(LibraryOrders, AnAvroMapIsCoveredOnlyWhereItIsIgnored) {
  for (const auto direction : {AvroType::Direction::ascending, AvroType::Direction::ignored}) {
    const auto order = avro_order({{.kind = Kind::record, .parts = {{.type = 1, .direction = direction}}},
                                   {.kind = Kind::map, .parts = {{.type = 2}}},
                                   {.kind = Kind::boolean}});
    EXPECT_EQ(covers(*order, "\2\2k\1\0"s), direction == AvroType::Direction::ignored);
  }
}

TEST(LibraryOrders, RandomBytesGiveAFormOfBoundedSize) {
  std::vector<std::shared_ptr<const KeyOrder>> orders;
  for (const char* name : {"after-int", "hive-char", "hive-interval", "hive-timestamp", "hive-decimal"})
    orders.push_back(writable_order(name));
  for (const char* kind : {"Double", "Text", "Bytes", "Tuple", "SecondaryKey"}) {
    orders.push_back(pig_order(kind, {false}, {}));
    orders.push_back(pig_order(kind, {true, false}, {false, true}));
  }
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int i = 0; i < 5000; ++i) {
    std::string key(random() % 24, '\0');
    for (char& byte : key)
      byte = static_cast<char>(random() % 3 == 0 ? 0 : random() % (i % 2 == 0 ? 50 : 256));
    for (const auto& order : orders) {
      std::string form;
      order->normalise(key, form);
      ASSERT_LT(form.size(), 100U);
    }
  }
}

}  // namespace
}  // namespace faro::record
