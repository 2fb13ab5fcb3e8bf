#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "cli/replay/job_outputs.hpp"
#include "cli/standalone_task.hpp"
#include "fetcher/map_events.hpp"
#include "shuffle_handler/embedded_server.hpp"
#include "task_runner/engine/merge/sort_spec.hpp"
#include "task_runner/plan/value_sort_options.hpp"

namespace faro::cli {

/// Serves a job's map outputs from where they lie, on loopback and under a secret of its own.
class ReplayServer {
 public:
  /// Reads `partitions` of every output first, and throws CorruptData, which names the file and the
  /// partition, for damage or for keys that are out of order. So nothing acts on a part of a bad input.
  ReplayServer(const JobOutputs& outputs, std::span<const std::uint32_t> partitions,
               const task_runner::SortSpec& spec, const conf::Settings& settings, StandaloneTask& task);

  [[nodiscard]] const shuffle_protocol::JobId& job() const { return job_; }

  /// Calls `reduce` with the input of one reduce.
  void feed(const std::function<void(const fetcher::ShuffleInput&)>& reduce) const;

  /// Fetches and merges a partition, and passes its records to `take`, in batches. With `value_sort`, each
  /// key's values are in the order of --sort-values.
  void merge(std::uint32_t partition, std::optional<task_runner::ValueSortOptions> value_sort,
             const std::function<void(std::span<const Record>)>& take) const;

 private:
  const task_runner::SortSpec& spec_;
  const conf::Settings& settings_;
  StandaloneTask& task_;
  shuffle_protocol::JobId job_;
  std::size_t maps_;
  std::string secret_;
  std::optional<shuffle_handler::EmbeddedServer> server_;
};

}  // namespace faro::cli
