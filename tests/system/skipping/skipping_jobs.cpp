// C++ jobs that fail in the way that a record names.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <faro/job.hpp>
#include <stdexcept>

namespace {

using Text = std::string_view;

void misbehave_on(Text text, Text prefix) {
  if (!text.starts_with(prefix)) return;
  text.remove_prefix(prefix.size());
  if (text == "throw") throw std::runtime_error("a bad record");
  if (text == "segfault") static_cast<void>(std::raise(SIGSEGV));
  if (text == "kill") static_cast<void>(std::raise(SIGKILL));
  if (text == "abort") std::abort();
  if (text == "exit") std::_Exit(0);
  while (text == "hang") ::pause();
}

struct Lines : faro::Mapper<std::int64_t, Text, Text, std::int64_t> {
  void map(std::int64_t /*offset*/, Text line, Context& context) override {
    context.emit(line, 1);
    context.increment("test", "mapped", 1);
    misbehave_on(line, "map ");
  }
};

/// Reads each group twice.
struct Sum : faro::Reducer<Text, std::int64_t, Text, std::int64_t> {
  void reduce(Text key, Values& values, Context& context) override {
    values.mark();
    std::int64_t twice = 0;
    for (const std::int64_t value : values) twice += value;
    values.reset();
    for (const std::int64_t value : values) twice += value;
    context.emit(key, twice / 2);
    misbehave_on(key, "reduce ");
  }
};

struct Combine : faro::Combiner<Text, std::int64_t> {
  void reduce(Text key, Values& values, Context& context) override {
    for (const std::int64_t value : values) context.emit(key, value);
    misbehave_on(key, "combine ");
  }
};

struct SecondStep : faro::Mapper<std::int64_t, Text, Text, Text> {
  void map(std::int64_t /*offset*/, Text line, Context& context) override {
    const Text key = line.substr(0, line.find('\t'));
    misbehave_on(key, "second ");
    context.emit(key, line.substr(key.size() + 1));
  }
};

faro::Job count(std::string name) {
  return faro::Job(std::move(name)).set_mapper<Lines>().set_reducer<Sum>().set_combiner<Combine>();
}

}  // namespace

int main(int argc, char** argv) {
  return faro::main(argc, argv,
                    {count("count"), count("sorted").sort_totally(),
                     count("chain").followed_by(faro::Job("second").set_mapper<SecondStep>())});
}
