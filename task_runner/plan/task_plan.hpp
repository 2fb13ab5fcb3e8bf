#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "conf/settings.hpp"
#include "faro/job_definition.hpp"
#include "task_runner/formats/dealt_files.hpp"
#include "task_runner/shipping/shipping_options.hpp"

namespace faro::task_runner {

/// What one map reads: one split, or several small ones. A Streaming mapper reads them all as one input.
using MapInput = std::vector<FileSplit>;

std::uint64_t size_of(const MapInput& input);

/// How another process of this program finds a job's definition, which holds code and so cannot be sent.
struct JobReference {
  /// A Streaming job is built from its settings. Any other is one of the program's jobs.
  bool is_streaming = false;
  /// The name of the program's job that starts the chain.
  std::string name = {};
  /// How many jobs come before this one in that chain.
  std::size_t step = 0;
  /// The files that a Streaming job's commands name. Only the machine where the job was started can find
  /// them.
  NamedFiles named_files = {};
};

/// How much of a job is to run. Settings that only the rest would read are not checked.
enum class Scope { whole_job, one_map, one_reduce };

/// What faro chose for the tasks. Each applies only if the user has not set it; 0 and false choose nothing.
struct Picks {
  std::size_t slots = 0;
  std::size_t sort_buffer_mib = 0;
  /// A map spills only when its buffer is full, since no core is free to spill earlier.
  bool spills_when_full = false;
  bool avoids_speculation = false;
  /// The reduces read the maps' files, in place of asking a shuffle server.
  bool reads_map_files = false;
};

/// The partitions of a total order.
struct KeyRanges {
  /// The first key of every partition after the first: serialised, and in rising order.
  std::vector<std::string> points = {};
  /// Keys are placed by their bytes, and not by the job's sort order.
  bool compares_bytes = false;
};

/// How much of its input a sampling map feeds to the mapper. The input is sampled at evenly spaced places.
struct SampleRules {
  double places_per_byte = 0;
  std::size_t records_per_place = 0;
  /// The most memory that the keys of one place may take.
  std::size_t bytes_per_place = 0;
  /// The job may lose some of its maps. The sample then leaves out the splits and the maps that fail, so that
  /// only the real maps can fail the job.
  bool tolerates_failures = false;
};

/// The part of a job's plan that is the same for every task, and is sent to each.
struct TaskPlan {
  JobReference job = {};
  Scope scope = Scope::whole_job;
  /// What the user, the site and the job's own code have set. Planning adds nothing to them.
  conf::Settings settings = {};
  std::string name = {};
  std::size_t maps = 0;
  std::size_t reduces = 0;
  Picks picks = {};
  DealtFiles dealt_files = {};
  /// For a job with no mapper, Hadoop's names of the input's types. Empty where something else decides.
  std::string input_key_class = {};
  std::string input_value_class = {};
  /// Present if the job is partitioned by key ranges.
  std::optional<KeyRanges> key_ranges = {};
  /// Present while the maps only sample the job's keys.
  std::optional<SampleRules> sample = {};
  /// A scratch folder that the job's attempts share. The backend fills it in.
  std::string shared_folder = {};
  /// The folder of the task's YARN container, or empty. The task fills it in.
  std::string container_folder = {};
};

using JobFinder = std::function<JobDefinition(const TaskPlan&)>;

/// The plan's settings, with its fields added under Hadoop's names. This is what scripts, a job's own code,
/// the report and Hadoop see. faro itself reads the fields.
conf::Settings visible_settings(const TaskPlan& plan);

std::string encode_plan(const TaskPlan& plan);
/// Throws BadSettings if another release of faro encoded it, and CorruptData if it is cut short.
TaskPlan decode_plan(std::string_view bytes);

}  // namespace faro::task_runner
