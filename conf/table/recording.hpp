#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct RecordingSection {
  static constexpr std::string_view title = "Recording";

  Text folder{{.name = "faro.record.dir",
               .help = "Keeps the job's map outputs in this folder, for faro replay. On YARN it is on a file "
                       "system that the nodes share."}};
  Text key_file{{.name = "faro.record.key.file",
                 .help = "A private file outside that folder, for the key of an encrypted job's recording. "
                         "It is created if it is missing."}};
};

inline constexpr RecordingSection recording;

}  // namespace faro::conf
