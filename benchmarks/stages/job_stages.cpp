// Benchmarks of a job's stages, on one core. Each stage has a baseline, named "limit": the plainest code that
// touches the same bytes.

#include <benchmark/benchmark.h>
#include <hwy/contrib/sort/vqsort.h>

#include <filesystem>
#include <map>

#include "benchmarks/data/lines.hpp"
#include "conf/settings.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "faro/job.hpp"
#include "os/buffer.hpp"
#include "os/file.hpp"
#include "os/memory_file.hpp"
#include "os/memory_stream.hpp"
#include "os/scratch.hpp"
#include "task_runner/engine/map/fold_table.hpp"
#include "task_runner/engine/map/sorted_buffer.hpp"
#include "task_runner/engine/merge/merger.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/formats/format_options.hpp"
#include "task_runner/formats/job_input.hpp"

namespace faro::benchmarks {
namespace {

using benchmark::DoNotOptimize;
using benchmark::State;
using record::text_type;
using namespace task_runner;

/// About one map's input, and far more than a processor's private caches.
constexpr std::size_t input_size = 50'000'000;
constexpr std::size_t buffer_size = std::size_t{96} << 20;
constexpr std::size_t block_size = std::size_t{256} << 10;
const std::array<std::int32_t, RecordBatch::max_records> one_partition{};

const std::string& input(const std::string& kind) {
  static std::map<std::string, std::string> made;
  std::string& text = made[kind];
  if (text.empty()) {
    for (const LineMaker append_line = line_maker(kind, 1, input_size); text.size() < input_size;)
      append_line(text);
  }
  return text;
}

/// Reports the speed in bytes of input, so that all stages can be compared.
template <class Work>
void measure(State& state, Work work) {
  while (state.KeepRunning()) work();
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(input_size));
}

template <class Work>
void untimed(State& state, Work work) {
  state.PauseTiming();
  work();
  state.ResumeTiming();
}

void drain(RecordSource& records) {
  while (!records.next().empty()) benchmark::ClobberMemory();
}

/// A file in the page cache.
class CachedFile {
 public:
  explicit CachedFile(std::string_view bytes) { file_.write(bytes); }

  [[nodiscard]] const os::File& file() const { return file_; }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.descriptor()); }

 private:
  os::File file_ = os::memory_file("input");
};

/// A sort buffer, and what the sort job's mapper does to fill it.
struct Collected : RecordSink {
  void fill(std::string_view text) {
    buffer.clear();
    RecordBatch batch;
    while (!text.empty()) {
      const std::string_view line = take_bytes(text, text.find('\n') + 1);
      const std::string_view key = line.substr(0, std::min(line.find('\t'), line.size() - 1));
      const std::string_view value = line.substr(key.size(), line.size() - key.size() - 1);
      if (!batch.has_room(line.size() + 1)) {
        write(batch);
        batch.clear();
      }
      record::write_text(record::write_text(batch.add(key.size() + 1, value.size() + 1), key), value);
    }
    write(batch);
  }

  void write(const RecordBatch& batch) override { buffer.add(batch.records(), one_partition.data()); }

  void write_sorted(ByteSink& out) {
    SortedBuffer sorted(buffer, status);
    sorted.start_partition(0);
    index_format::IFileWriter writer(out, {});
    write_run(sorted, {}, writer, status);
    writer.end_segment();
    writer.flush();
  }

  os::Buffer memory{4 * buffer_size};
  SortBuffer buffer{memory.bytes(), memory.bytes().size(), *text_type.order, 1};
  TaskStatus status;
};

void scan(State& state, const char* kind) {
  const CachedFile file(input(kind));
  const conf::Settings settings;
  const auto files = local_job_input({}, settings);
  const auto format = input_format_from(settings, false);
  measure(state, [&] { drain(*format->open({file.path(), 0, input_size}, *files)); });
}

void scan_limit_read(State& state) {
  const CachedFile file(input("sort"));
  std::string block(block_size / 2, '\0');
  measure(state, [&] {
    for (std::size_t at = 0; at < input_size;) at += file.file().read_at(at, block);
  });
}

void collect(State& state) {
  Collected collected;
  const std::string& text = input("sort");
  collected.fill(text);
  measure(state, [&] { collected.fill(text); });
}

void collect_limit_copy(State& state) {
  const os::Buffer memory(input_size);
  const std::string& text = input("sort");
  measure(state, [&] { DoNotOptimize(text.copy(memory.bytes().data(), input_size)); });
}

void sort(State& state, const char* kind) {
  Collected collected;
  measure(state, [&] {
    untimed(state, [&] { collected.fill(input(kind)); });
    SortedBuffer sorted(collected.buffer, collected.status);
    sorted.start_partition(0);
    drain(sorted);
  });
}

void sort_limit_integers(State& state) {
  Collected collected;
  const hwy::Sorter sorter;
  measure(state, [&] {
    untimed(state, [&] { collected.fill(input("sort")); });
    sorter(collected.buffer.entries().data(), collected.buffer.entries().size(), hwy::SortAscending());
  });
}

/// Calls `use` with batches of words, each with a count of one.
template <class Use>
void for_each_word_batch(std::string_view text, Use use) {
  RecordBatch batch;
  for_each_word(text, [&](std::string_view word) {
    if (!batch.has_room(word.size() + 5)) {
      use(batch);
      batch.clear();
    }
    Writable<std::int32_t>::write(record::write_text(batch.add(word.size() + 1, 4), word), 1);
  });
  use(batch);
}

struct Sum : Fold<std::string_view, std::int32_t> {
  [[nodiscard]] std::int32_t fold(std::int32_t total, std::int32_t count) const override {
    return total + count;
  }
};

void combine(State& state, const char* kind) {
  Collected collected;
  const os::Buffer slots(buffer_size);
  const Job job = Job("sum").set_combiner<Sum>();
  const std::string& text = input(kind);
  measure(state, [&] {
    collected.buffer.clear();
    FoldTable table(collected.buffer, slots.bytes(), {job.fold_value_size, job.fold});
    for_each_word_batch(text, [&](const RecordBatch& batch) { table.add(batch.records()); });
  });
}

void combine_limit_emit(State& state) {
  const std::string& text = input("words");
  measure(state, [&] { for_each_word_batch(text, [](const RecordBatch& batch) { DoNotOptimize(&batch); }); });
}

/// The time includes the sort, which finishes while the records are written.
void spill(State& state) {
  Collected collected;
  os::ScratchSpace scratch({std::filesystem::temp_directory_path()});
  measure(state, [&] {
    untimed(state, [&] { collected.fill(input("sort")); });
    os::ScratchWriter file(scratch, "spill");
    collected.write_sorted(file);
  });
}

void spill_limit_write(State& state) {
  const std::string_view text = input("sort");
  os::ScratchSpace scratch({std::filesystem::temp_directory_path()});
  measure(state, [&] {
    os::ScratchWriter file(scratch, "spill");
    for (std::size_t at = 0; at < text.size(); at += block_size) file.write(text.substr(at, block_size));
  });
}

/// With one segment no keys are compared, so that case is the baseline.
void merge_segments(State& state) {
  Collected collected;
  std::vector<std::string> segments(static_cast<std::size_t>(state.range(0)));
  std::string_view text = input("sort");
  for (std::string& segment : segments) {
    collected.fill(take_bytes(text, input_size / 100 / segments.size() * 100));
    os::StringSink sink(segment);
    collected.write_sorted(sink);
    segment.resize(segment.size() - index_format::segment_checksum_size);
  }
  measure(state, [&] {
    std::vector<index_format::IFileReader> readers;
    readers.reserve(segments.size());
    for (const std::string& segment : segments)
      readers.emplace_back(segment, RecordTypes{&text_type, &text_type}, "");
    drain(*merge(std::move(readers), *text_type.order));
  });
}

BENCHMARK_CAPTURE(scan, lines, "sort");
BENCHMARK_CAPTURE(scan, short_lines, "short");
BENCHMARK(scan_limit_read);
BENCHMARK(collect);
BENCHMARK(collect_limit_copy);
BENCHMARK_CAPTURE(sort, random, "sort");
BENCHMARK_CAPTURE(sort, prefixes, "prefixes");
BENCHMARK_CAPTURE(sort, skew, "skew");
BENCHMARK_CAPTURE(sort, short_lines, "short");
BENCHMARK(sort_limit_integers);
BENCHMARK_CAPTURE(combine, words, "words");
BENCHMARK_CAPTURE(combine, distinct, "distinct");
BENCHMARK(combine_limit_emit);
BENCHMARK(spill);
BENCHMARK(spill_limit_write);
BENCHMARK(merge_segments)->Arg(8)->Arg(100);
BENCHMARK(merge_segments)->Name("merge_limit_one_segment")->Arg(1);

}  // namespace
}  // namespace faro::benchmarks
