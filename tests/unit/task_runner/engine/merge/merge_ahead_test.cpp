#include "task_runner/engine/merge/merge_ahead.hpp"

#include <gtest/gtest.h>

#include <random>

#include "os/error.hpp"

namespace faro::task_runner {
namespace {

using Records = std::vector<std::pair<std::string, std::string>>;

/// Gives records in batches of random sizes, and overwrites each batch at the next call, as a merge may.
class Source final : public MergedRecords {
 public:
  Source(const Records& records, bool fails) : records_(records), fails_(fails) {}

  std::span<const Record> next() override {
    for (auto& [key, value] : held_) std::ranges::fill(value, '!');
    const std::size_t count = std::min<std::size_t>(1 + random_() % 256, records_.size() - given_);
    if (count == 0 && fails_) throw os::CorruptData("damaged");
    const auto first = records_.begin() + static_cast<std::ptrdiff_t>(given_);
    held_.assign(first, first + static_cast<std::ptrdiff_t>(count));
    given_ += count;
    batch_.clear();
    for (const auto& [key, value] : held_) batch_.push_back({key, value});
    return batch_;
  }
  [[nodiscard]] std::uint64_t records() const override { return given_; }
  [[nodiscard]] std::uint64_t position() const override { return 10 * given_; }

 private:
  const Records& records_;
  bool fails_;
  std::mt19937 random_{2};
  std::size_t given_ = 0;
  Records held_;
  std::vector<Record> batch_;
};

Records some_records(std::size_t count) {
  std::mt19937 random(1);
  Records records;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t size = random() % 3000 == 0 ? random() % 600'000 : random() % 200;
    records.emplace_back(std::to_string(i), std::string(size, static_cast<char>('a' + i % 26)));
  }
  return records;
}

void read_all(MergedRecords& merged, Records& into) {
  for (auto batch = merged.next(); !batch.empty(); batch = merged.next()) {
    EXPECT_LE(batch.size(), RecordBatch::max_records);
    for (const Record& record : batch) into.emplace_back(record.key, record.value);
  }
}

TEST(MergeAhead, GivesEveryRecordInOrderWhateverItsSize) {
  for (const std::size_t count : {0, 1, 40'000}) {
    const Records records = some_records(count);
    const auto merged = merge_ahead(std::make_unique<Source>(records, false));
    Records read;
    read_all(*merged, read);
    EXPECT_TRUE(read == records);
    EXPECT_EQ(merged->records(), count);
    EXPECT_EQ(merged->position(), 10 * count);
    EXPECT_TRUE(merged->next().empty());
  }
}

TEST(MergeAhead, AFailureComesAfterTheRecordsBeforeItAndNeverLooksLikeTheEnd) {
  const Records records = some_records(10'000);
  const auto merged = merge_ahead(std::make_unique<Source>(records, true));
  Records read;
  EXPECT_THROW(read_all(*merged, read), os::CorruptData);
  EXPECT_TRUE(read == records);
  EXPECT_THROW(merged->next(), os::CorruptData);
}

TEST(MergeAhead, CanBeDroppedBeforeItsEnd) {
  const Records records = some_records(40'000);
  const auto merged = merge_ahead(std::make_unique<Source>(records, false));
  EXPECT_EQ(merged->next().front().key, "0");
}

}  // namespace
}  // namespace faro::task_runner
