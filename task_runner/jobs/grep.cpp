#include <stdexcept>

#include "faro/job.hpp"
#include "index_format/java_text.hpp"
#include "task_runner/io/regex.hpp"
#include "task_runner/jobs/built_in.hpp"

namespace faro::task_runner {
namespace {

constexpr std::string_view pattern_key = "mapreduce.mapper.regex";
constexpr std::string_view group_key = "mapreduce.mapper.regexmapper..group";

class FindMatches : public Mapper<Any, std::string_view, std::string_view, std::int64_t> {
 public:
  void setup(Context& context) override {
    regex_.emplace(context.text(pattern_key));
    group_ = static_cast<std::size_t>(context.integer(group_key, 0));
  }

  void map(Any /*offset*/, std::string_view line, Context& context) override {
    // Hadoop searches a Java string, in which each invalid sequence has become U+FFFD.
    if (!is_ascii(line)) line = decoded_ = index_format::with_valid_utf8(line);
    for (std::size_t from = 0; from <= line.size();) {
      const auto match = regex_->find(line, from);
      if (!match) return;
      if (const auto part = regex_->group(group_))
        context.emit(line.substr(part->begin, part->end - part->begin), 1);
      from = match->end;
      if (match->end > match->begin) continue;
      for (++from; from < line.size() && (line[from] & 0xc0) == 0x80;) ++from;
    }
  }

 private:
  static bool is_ascii(std::string_view text) {
    char bits = 0;
    for (const char byte : text) bits = static_cast<char>(bits | byte);
    return (bits & 0x80) == 0;
  }

  std::optional<Regex> regex_;
  std::size_t group_ = 0;
  std::string decoded_;
};

struct Sum : Fold<std::string_view, std::int64_t> {
  [[nodiscard]] std::int64_t fold(std::int64_t total, std::int64_t count) const override {
    return total + count;
  }
};

struct Invert : Mapper<std::string_view, std::int64_t, std::int64_t, std::string_view> {
  void map(std::string_view match, std::int64_t count, Context& context) override {
    context.emit(count, match);
  }
};

JobDefinition::Paths parse_arguments(std::span<const std::string> words, JobConfiguration& settings) {
  if (words.size() < 3 || words.size() > 4) throw std::invalid_argument("grep takes three or four arguments");
  settings.set(pattern_key, words[2]);
  if (words.size() == 4) settings.set(group_key, words[3]);
  const std::int64_t group = settings.integer(group_key, 0);
  if (static_cast<std::size_t>(group) > Regex(settings.text(pattern_key)).group_count()) {
    throw std::invalid_argument("the regular expression has no group " + std::to_string(group));
  }
  return {{words[0]}, words[1]};
}

}  // namespace

JobDefinition grep_job() {
  Job sort("grep-sort");
  sort.configure = [](JobConfiguration& settings) {
    settings.set("mapreduce.job.inputformat.class", "sequencefile");
    settings.set("mapreduce.job.output.key.comparator.class", "decreasing");
    settings.set("mapreduce.job.reduces", "1");
  };
  Job search("grep", "Counts the matches of a regular expression, most frequent first");
  search.usage = "INPUT OUTPUT REGEX [GROUP]";
  search.parse_arguments = parse_arguments;
  search.configure = [](JobConfiguration& settings) {
    settings.set("mapreduce.job.outputformat.class", "sequencefile");
  };
  return search.set_mapper<FindMatches>().set_combiner<Sum>().set_reducer<Sum>().followed_by(
      sort.set_mapper<Invert>());
}

}  // namespace faro::task_runner
