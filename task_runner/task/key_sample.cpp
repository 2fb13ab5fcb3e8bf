#include "task_runner/task/key_sample.hpp"

#include "codec/split_stream.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/error.hpp"
#include "task_runner/plan/key_ranges.hpp"
#include "task_runner/plan/serialization.hpp"
#include "task_runner/task/attempt.hpp"
#include "task_runner/task/spread_sample.hpp"

namespace faro::task_runner {
namespace {

constexpr std::size_t bytes_beside_a_key = 32;
/// A prefix of a Text is also a valid split point, so longer keys are truncated.
constexpr std::size_t max_text_size = 2048;

struct Allowance {
  std::size_t records;
  std::size_t bytes;
};

/// A split that could not be cut small, such as a gzip file, gets the allowance of all the sampling places
/// that fall in it.
Allowance allowance_for(const FileSplit& split, const SampleRules& rules) {
  const double places = std::max(static_cast<double>(split.length) * rules.places_per_byte, 1.0);
  return {.records = static_cast<std::size_t>(places * static_cast<double>(rules.records_per_place)),
          .bytes = static_cast<std::size_t>(places * static_cast<double>(rules.bytes_per_place))};
}

/// The first records of a piece stand for it only if the piece was cut to start at a sampling place. A file
/// that cannot be cut, or is too small for that, may be in order, so its sample must come from all of it.
bool is_sampled_throughout(const FileSplit& split, const SampleRules& rules) {
  return (split.start == 0 && split.length <= largest_file_sampled_whole) ||
         !codec::is_splittable(split.path) || static_cast<double>(split.length) * rules.places_per_byte >= 2;
}

/// The density is that of the stored bytes, applied to the decompressed ones. So a compressed file has its
/// true weight beside other files.
SpreadSample sample_throughout(RecordReader& reader, const FileSplit& split, Allowance allowance,
                               std::uint32_t seed, const TaskEnvironment& environment) {
  SpreadSample sample({.records_per_byte = static_cast<double>(allowance.records) /
                                           static_cast<double>(std::max<std::uint64_t>(split.length, 1)),
                       .memory = std::min(4 * allowance.bytes, environment.memory.size() / 2),
                       .counts_keys = reader.types().key != &record::long_type,
                       .seed = seed});
  for (auto records = reader.next(); !records.empty(); records = reader.next()) {
    environment.status.keep_alive();
    sample.offer(records);
  }
  return sample;
}

/// Gives a mapper the first records of a source, and keeps the keys that it emits.
class SplitSampler final : public RecordSource, public RecordSink {
 public:
  SplitSampler(RecordSource& reader, Allowance allowance, bool cuts_text, TaskStatus& status,
               std::vector<std::string>& keys)
      : reader_(reader), left_(allowance), cuts_text_(cuts_text), status_(status), keys_(keys) {}

  std::span<const Record> next() override {
    status_.keep_alive();
    if (left_.records == 0 || left_.bytes == 0) return {};
    const std::span<const Record> records = reader_.next();
    const std::size_t count = std::min(records.size(), left_.records);
    left_.records -= count;
    return records.first(count);
  }

  void write(const RecordBatch& batch) override { write_views(batch.records()); }

  void write_views(std::span<const Record> records) override {
    status_.keep_alive();
    for (const Record& record : records) {
      if (left_.bytes == 0) return;
      std::string& key = keys_.emplace_back();
      if (cuts_text_) {
        const std::string_view text = record::text_payload(record.key).substr(0, max_text_size);
        record::append_vint(key, static_cast<std::int64_t>(text.size()));
        key += text;
      } else {
        key = record.key;
      }
      left_.bytes -= std::min(left_.bytes, key.size() + bytes_beside_a_key);
    }
  }

 private:
  RecordSource& reader_;
  Allowance left_;
  bool cuts_text_;
  TaskStatus& status_;
  std::vector<std::string>& keys_;
};

}  // namespace

void sample_keys(const JobRecipe& recipe, const TaskEnvironment& environment, const MapInput& input) {
  const auto format = recipe.make_input_format();
  const bool cuts_text = recipe.sort.order->form() == KeyOrder::Form::text;
  std::vector<std::string> keys;
  const SampleRules& rules = recipe.sample.value();
  constexpr int bits_for_splits = 16;
  std::uint32_t seed = environment.attempt.task << bits_for_splits;
  for (const FileSplit& split : input) {
    try {
      const auto reader = format->open(split, environment.input);
      Allowance allowance = allowance_for(split, rules);
      std::optional<SpreadSample> spread;
      if (is_sampled_throughout(split, rules)) {
        spread = sample_throughout(*reader, split, allowance, seed++, environment);
        allowance.records = SIZE_MAX;
      }
      SplitSampler sampler(spread ? static_cast<RecordSource&>(*spread) : *reader, allowance, cuts_text,
                           environment.status, keys);
      run_mapper(recipe, environment, split, reader->types(), sampler, sampler);
    } catch (const os::BadSettings&) {
      throw;
    } catch (const std::exception&) {
      // One damaged file must not cost the keys of the others, or the ranges would be uneven.
      if (!rules.tolerates_failures) throw;
    }
  }
  environment.status.keep_alive();
  const auto file = environment.create_output(sample_file_name(environment.attempt.task));
  file->write(serialize(keys));
  file->close();
}

}  // namespace faro::task_runner
