#include <stdexcept>

#include "faro/job.hpp"
#include "task_runner/jobs/built_in.hpp"

namespace faro::task_runner {
namespace {

struct Tokenize : Mapper<Any, std::string_view, std::string_view, std::int32_t> {
  void map(Any /*offset*/, std::string_view line, Context& context) override {
    for_each_word(line, [&](std::string_view word) { context.emit(word, 1); });
  }
};

struct Sum : Fold<std::string_view, std::int32_t> {
  [[nodiscard]] std::int32_t fold(std::int32_t total, std::int32_t count) const override {
    if (__builtin_add_overflow(total, count, &total)) {
      throw std::overflow_error("a word occurs more than 2147483647 times, which an IntWritable cannot hold");
    }
    return total;
  }
};

}  // namespace

JobDefinition wordcount_job() {
  return Job("wordcount", "Counts each word").set_mapper<Tokenize>().set_combiner<Sum>().set_reducer<Sum>();
}

}  // namespace faro::task_runner
