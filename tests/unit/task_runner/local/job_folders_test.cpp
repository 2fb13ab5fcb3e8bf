#include "task_runner/local/job_folders.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "tests/support/files.hpp"

namespace faro::task_runner {
namespace {

TEST(AttemptFolder, NeverHoldsWhatAnEarlierAttemptLeft) {
  const test::TemporaryFolder scratch;
  make_attempt_folder(scratch / "first");
  scratch.write("first/left", "behind");
  remove_attempt_folder(scratch / "first", {});
  make_attempt_folder(scratch / "second");
  EXPECT_TRUE(std::filesystem::is_directory(scratch / "second"));
  EXPECT_EQ(scratch.count_entries(), 1);
}

TEST(AttemptFolder, IsKeptOnlyAsTheOneSpareOfAJobWithoutCommands) {
  for (const bool runs_commands : {false, true}) {
    const test::TemporaryFolder scratch;
    for (const char* const name : {"first", "second"}) make_attempt_folder(scratch / name);
    for (const char* const name : {"first", "second"})
      remove_attempt_folder(scratch / name, {.runs_commands = runs_commands});
    EXPECT_EQ(scratch.count_entries(), runs_commands ? 0 : 1);
    make_attempt_folder(scratch / "third");
    EXPECT_EQ(scratch.count_entries(), 1);
  }
}

}  // namespace
}  // namespace faro::task_runner
