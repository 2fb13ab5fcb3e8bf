#include "yarn/job/job_file.hpp"

#include "os/error.hpp"
#include "os/memory_stream.hpp"
#include "yarn/relay/message.hpp"

namespace faro::yarn {
namespace {

/// It covers the splits too.
constexpr std::string_view version = "faro job 1";

}  // namespace

std::string JobFile::encode() const {
  Message message(version, job_name, step);
  for (const conf::Entry& entry : settings.entries()) message.add(entry.key, entry.value, entry.source);
  return message.encode();
}

JobFile JobFile::decode(std::string_view bytes) {
  os::MemorySource source(bytes);
  Message message = Message::decode(source);
  if (message.text() != version)
    throw os::BadSettings("faro.yarn.program is from another release of faro than the job's client");
  JobFile file{.job_name = message.text(), .step = message.size(), .settings = {}};
  while (message.has_more())
    file.settings.set({.key = message.text(), .value = message.text(), .source = message.text()});
  return file;
}

// A job's own format may use all 64 bits of both numbers.
std::string encode_split(const FileSplit& split) {
  return Message(split.path, static_cast<std::int64_t>(split.start), static_cast<std::int64_t>(split.length))
      .encode();
}

FileSplit decode_split(std::string_view bytes) {
  os::MemorySource source(bytes);
  Message message = Message::decode(source);
  return {.path = message.text(),
          .start = static_cast<std::uint64_t>(message.number()),
          .length = static_cast<std::uint64_t>(message.number())};
}

}  // namespace faro::yarn
