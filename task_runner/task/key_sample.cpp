#include "task_runner/task/key_sample.hpp"

#include "task_runner/task/attempt.hpp"

namespace faro::task_runner {
namespace {

// Many places matter for input that is already in order, and many keys for input that is not.
constexpr std::size_t places_per_range = 12;
constexpr std::size_t max_places = 2048;
constexpr std::size_t keys_per_range = 768;
constexpr std::size_t max_keys = 200'000;
constexpr std::size_t max_bytes = std::size_t{32} << 20;
constexpr std::size_t bytes_beside_a_key = 32;
/// Any Text can bound a range, so a longer one is cut.
constexpr std::size_t max_text_size = 2048;

/// The context of a mapper whose counters and status go nowhere.
class Rehearsal final : public TaskContext {
 public:
  Rehearsal(conf::Settings settings, const FileSplit& split) : settings_(std::move(settings)) {
    describe_split(split, settings_);
  }

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const override {
    return settings_.find(key);
  }
  void increment(std::string_view /*group*/, std::string_view /*counter*/, std::int64_t /*amount*/) override {
  }
  void set_status(std::string_view /*message*/) override {}
  void progress() override {}

 private:
  conf::Settings settings_;
};

struct Allowance {
  std::size_t records;
  std::size_t bytes;
};

/// Gives a mapper the first records of a split, and keeps the keys that it emits.
class Probe final : public RecordSource, public RecordSink {
 public:
  Probe(RecordReader& reader, Allowance allowance, bool cuts_text, std::vector<std::string>& keys)
      : reader_(reader), left_(allowance), cuts_text_(cuts_text), keys_(keys) {}

  std::span<const Record> next() override {
    if (left_.records == 0 || left_.bytes == 0) return {};
    const std::span<const Record> records = reader_.next();
    const std::size_t count = std::min(records.size(), left_.records);
    left_.records -= count;
    return records.first(count);
  }

  void write(const RecordBatch& batch) override { keep(batch.records()); }

  void keep(std::span<const Record> records) {
    for (const Record& record : records) {
      if (left_.bytes == 0) return;
      std::string& key = keys_.emplace_back();
      if (cuts_text_) {
        const std::string_view text = index_format::text_payload(record.key).substr(0, max_text_size);
        index_format::append_vint(key, static_cast<std::int64_t>(text.size()));
        key += text;
      } else {
        key = record.key;
      }
      left_.bytes -= std::min(left_.bytes, key.size() + bytes_beside_a_key);
    }
  }

 private:
  RecordReader& reader_;
  Allowance left_;
  bool cuts_text_;
  std::vector<std::string>& keys_;
};

}  // namespace

std::vector<std::string> sample_keys(const JobDefinition& job, const conf::Settings& settings,
                                     const std::vector<FileSplit>& splits, FileSystem& files,
                                     const KeyOrder& order) {
  const auto ranges = static_cast<std::size_t>(settings.integer("mapreduce.job.reduces"));
  const std::size_t places = std::min(ranges * places_per_range, max_places);
  const std::size_t records = std::min(ranges * keys_per_range, max_keys) / places;
  const RecordTypes types = map_output_types(job, settings);

  // Only the format knows where a file may be entered, so it is asked for small splits.
  conf::Settings finer = settings;
  SettingsView view(finer);
  view.set("mapreduce.input.fileinputformat.split.minsize", "1");
  view.set("mapreduce.input.fileinputformat.split.maxsize",
           std::to_string(std::max<std::uint64_t>(size_of(splits) / places, 4096)));
  const auto format = make_input_format(job, finer);
  const std::vector<FileSplit> pieces = format->splits(files, view);
  const double places_per_byte =
      static_cast<double>(places) / static_cast<double>(std::max<std::uint64_t>(size_of(pieces), 1));

  std::vector<std::string> keys;
  double owed = 0.5;
  for (const FileSplit& piece : pieces) {
    // A piece stands for the places that fall in it: none or one if it is small, many if it cannot be cut.
    owed += static_cast<double>(piece.length) * places_per_byte;
    const auto share = static_cast<std::size_t>(owed);
    if (share == 0) continue;
    owed -= static_cast<double>(share);
    const auto reader = format->open(piece, files);
    Probe probe(*reader, {share * records, share * (max_bytes / places)},
                order.form() == KeyOrder::Form::text, keys);
    if (job.map) {
      Rehearsal context(settings, piece);
      job.map(probe, probe, {reader->types(), types}, context);
    } else {
      TypeExpectation{"the map output", types}.check(reader->types(), piece.path);
      for (auto batch = probe.next(); !batch.empty(); batch = probe.next()) probe.keep(batch);
    }
  }
  return keys;
}

}  // namespace faro::task_runner
