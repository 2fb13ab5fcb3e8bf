#include "task_runner/local/task_counters.hpp"

#include "faro/detail/vint.hpp"

namespace faro::task_runner {

void TaskCounters::set(const shuffle_protocol::TaskAttemptId& attempt, const Counters& counters) {
  std::vector<std::string>& tasks = packed_[attempt.type];
  if (tasks.size() <= attempt.task) tasks.resize(std::size_t{attempt.task} + 1);
  std::string& packed = tasks[attempt.task];
  packed.clear();
  for (const auto& [group, values] : counters) {
    for (const auto& [name, value] : values) {
      const auto [entry, is_new] = numbers_.try_emplace({group, name}, names_.size());
      if (is_new) names_.push_back(&entry->first);
      record::append_vint(packed, static_cast<std::int64_t>(entry->second));
      record::append_vint(packed, value);
    }
  }
  packed.shrink_to_fit();
}

void TaskCounters::add_to(Counters& total, const shuffle_protocol::TaskAttemptId& attempt) const {
  const std::string& packed = packed_.at(attempt.type).at(attempt.task);
  for (const char* at = packed.data(); at != packed.data() + packed.size();) {
    const Name& name = *names_[static_cast<std::size_t>(record::read_whole_vint(at))];
    add(total, name.first, name.second, record::read_whole_vint(at));
  }
}

}  // namespace faro::task_runner
