#include "task_runner/local/messages.hpp"

#include "task_runner/plan/serialization.hpp"

namespace faro::task_runner {

FARO_FIELDS(shuffle_protocol::JobId, cluster, number);
FARO_FIELDS(shuffle_protocol::TaskAttemptId, job, type, task, attempt);
FARO_FIELDS(fetcher::MapEvent, attempt, status, server, folder, run_time);
FARO_FIELDS(TaskStatus::PhaseStart, phase, time);
FARO_FIELDS(TaskStatus::Snapshot, phases, progress, activity, message, counters, spills);
FARO_FIELDS(JobFolders, scratch, staging, logs);
FARO_FIELDS(JobSetup, plan, shuffle_secret, spill_key, memory, folders, is_temporary, remote_address,
            recording);
FARO_FIELDS(Assignment, attempt, input, keeps_events);
FARO_FIELDS(MapEventBatch, events);
FARO_FIELDS(Heartbeat, status);
FARO_FIELDS(FetchFailure, map, cause);
FARO_FIELDS(AttemptEnd, outcome, status, error, partition_bytes);

namespace {

template <std::size_t Index = 0>
Message read_kind(Deserializer& reader, std::size_t kind) {
  if constexpr (Index == std::variant_size_v<Message>) {
    throw os::CorruptData("a message between faro's processes is of no known kind");
  } else {
    if (kind == Index) return reader.get<std::variant_alternative_t<Index, Message>>();
    return read_kind<Index + 1>(reader, kind);
  }
}

}  // namespace

std::string encode_message(const Message& message) {
  std::string bytes;
  Serializer writer(bytes);
  writer.put(message.index());
  std::visit([&](const auto& content) { writer.put(content); }, message);
  return bytes;
}

Message decode_message(std::string_view bytes) {
  Deserializer reader(bytes);
  return read_kind(reader, reader.get<std::size_t>());
}

}  // namespace faro::task_runner
