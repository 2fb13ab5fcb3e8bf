#pragma once

#include <string>

#include "conf/setting.hpp"
#include "task_runner/shipping/named_files.hpp"
#include "task_runner/streaming/streaming_job.hpp"

namespace faro::conf {
class Settings;
}  // namespace faro::conf

namespace faro::task_runner {

/// The Streaming job that the settings describe, so that any worker can build it again. `container_folder` is
/// as in ShippingOptions. Throws BadSettings for what needs Java: a class with no built-in equivalent.
StreamingOptions streaming_options(const conf::Settings& settings, const NamedFiles& named,
                                   const std::string& container_folder = {});

/// find_named_files() for the job's commands. None if they run in a folder of the user's choice.
FoundFiles files_named_by_commands(const conf::Settings& settings);

/// The protocol that a setting such as stream.map.input names. As in Hadoop, an unknown name means text.
Protocol protocol_from(const conf::Settings& settings, const conf::Text& setting);

/// Records the word after -mapper, -combiner or -reducer, as a Java class or as a command. Call it once the
/// shipped files are set, since one of them may be named like a class.
void set_streaming_stage(conf::Settings& settings, Role role, const std::string& word);

}  // namespace faro::task_runner
