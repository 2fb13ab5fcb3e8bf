#include "task_runner/chain/idle_cores.hpp"

#include <gtest/gtest.h>

#include "conf/table/map_side.hpp"

namespace faro::task_runner {
namespace {

using shuffle_protocol::TaskType;

Clock::time_point at(int second) {
  return Clock::time_point() + std::chrono::hours(1) + std::chrono::seconds(second);
}

struct Span {
  int start;
  int end;
};

JobResult job_of(const std::vector<Span>& maps, const std::vector<Span>& reduces, std::size_t slots = 8) {
  JobResult job{.outline = {.id = {},
                            .name = "",
                            .maps = maps.size(),
                            .reduces = reduces.size(),
                            .slots = slots,
                            .input_bytes = 1 << 30,
                            .output = ""},
                .outcome = JobResult::Outcome::succeeded,
                .start = at(0)};
  for (const auto& [type, spans] : {std::pair(TaskType::map, maps), {TaskType::reduce, reduces}}) {
    std::uint32_t task = 0;
    for (const Span span : spans) {
      job.attempts.push_back(
          {.id = {.job = {}, .type = type, .task = task++}, .start = at(span.start), .end = at(span.end)});
      job.end = std::max(job.end, at(span.end));
    }
  }
  return job;
}

JobResult streaming(JobResult job) {
  job.settings.define("mapreduce.input.fileinputformat.inputdir=in");
  return job;
}

bool advises(const JobResult& job, std::string_view text) {
  return idle_cores_advice(job, 8).find(text) != std::string::npos;
}

TEST(IdleCores, OneLongStreamingMapIsToldOfParallel) {
  EXPECT_EQ(
      idle_cores_advice(streaming(job_of({{0, 59}}, {{59, 60}})), 8),
      "Only 1.0 of 8 cores were busy on average. --parallel would divide the input among more mappers.");
  EXPECT_NE(idle_cores_advice(streaming(job_of({{0, 10}}, {}, 2)), 2), "");
}

TEST(IdleCores, AJobThatCannotGainFromParallelIsNotToldOfIt) {
  JobResult job = job_of({{0, 1}, {0, 60}}, {});
  EXPECT_TRUE(advises(job, "Map 1 ran longest"));
  job = streaming(job);
  job.settings.define("faro.streaming.parallel=true");
  EXPECT_TRUE(advises(job, "Map 1 ran longest"));
}

TEST(IdleCores, MapsThatParallelLeavesAloneGetOtherAdvice) {
  JobResult job = streaming(job_of({{0, 60}}, {}));
  job.settings.define("mapreduce.map.failures.maxpercent=5");
  EXPECT_TRUE(advises(job, "Map 0 ran longest"));
  job.settings.define("mapreduce.job.inputformat.class=CombineTextInputFormat");
  EXPECT_TRUE(advises(job, "A smaller mapreduce.input.fileinputformat.split.maxsize"));
}

TEST(IdleCores, NothingIsSaidOfAShortBusyOrFailedJobOrOfOneOnYarn) {
  EXPECT_EQ(idle_cores_advice(job_of({{0, 9}}, {}), 8), "");
  EXPECT_EQ(idle_cores_advice(job_of({{0, 60}}, {}, 1), 1), "");
  EXPECT_EQ(idle_cores_advice(job_of(std::vector<Span>(5, {0, 60}), {}), 8), "");
  JobResult failed = job_of({{0, 60}}, {});
  failed.outcome = JobResult::Outcome::failed;
  EXPECT_EQ(idle_cores_advice(failed, 8), "");
  JobResult on_yarn = job_of({{0, 60}}, {});
  on_yarn.settings.define("mapreduce.framework.name=yarn");
  EXPECT_EQ(idle_cores_advice(on_yarn, 8), "");
}

TEST(IdleCores, AMapperWithThreadsKeepsCoresBusy) {
  JobResult job = streaming(job_of({{0, 60}}, {}));
  add(job.counters, counter_group::task, "CPU_MILLISECONDS", 420'000);
  EXPECT_EQ(idle_cores_advice(job, 8), "");
}

TEST(IdleCores, ReducesThatWaitForAMapAreNotBusy) {
  EXPECT_TRUE(advises(streaming(job_of({{0, 59}}, std::vector<Span>(7, {1, 60}))), "--parallel"));
}

TEST(IdleCores, OneLongReduceIsToldOfMore) {
  JobResult job = job_of(std::vector<Span>(8, {0, 5}), {{5, 60}});
  EXPECT_TRUE(advises(job, ". -D mapreduce.job.reduces=8 would"));
  job = streaming(job);
  job.settings.pick(conf::map_side.reduces, "1");
  EXPECT_TRUE(advises(job, ". --parallel or -numReduceTasks 8 would"));
  job.settings.define("mapreduce.job.reduces=1");
  EXPECT_TRUE(advises(job, ". -numReduceTasks 8 would"));
}

TEST(IdleCores, MoreReducesAreNoRemedyForSkew) {
  EXPECT_TRUE(advises(job_of({{0, 1}}, {{1, 2}, {1, 60}, {1, 2}}), "Reduce 1 ran longest"));
}

TEST(IdleCores, ALimitOnRunningTasksIsNamed) {
  const std::vector<Span> in_turn{{0, 20}, {20, 40}, {40, 60}};
  EXPECT_TRUE(advises(job_of(in_turn, {}, 1), "-D faro.slots=8"));
  JobResult job = job_of(in_turn, {});
  job.settings.define("mapreduce.job.running.map.limit=1");
  EXPECT_TRUE(advises(job, "-D mapreduce.job.running.map.limit=8"));
}

}  // namespace
}  // namespace faro::task_runner
