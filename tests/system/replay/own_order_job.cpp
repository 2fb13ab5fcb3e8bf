// A job whose key type and order exist only in its own program.

#include <faro/job.hpp>

namespace {

using Text = std::string_view;
using Key = std::pair<std::int32_t, Text>;

struct WithLength : faro::Mapper<faro::Any, Text, Key, faro::Null> {
  void map(faro::Any /*offset*/, Text line, Context& context) override {
    context.emit({static_cast<std::int32_t>(line.size()), line}, {});
  }
};

struct LongestFirst : faro::Comparator<Key> {
  [[nodiscard]] bool less(Key left, Key right) const override { return right < left; }
};

}  // namespace

int main(int argc, char** argv) {
  return faro::main(
      argc, argv, {faro::Job("longest-first").set_mapper<WithLength>().set_sort_comparator<LongestFirst>()});
}
