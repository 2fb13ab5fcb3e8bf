#include <array>
#include <bit>

#include "conf/setting.hpp"
#include "conf/table/built_in_jobs.hpp"
#include "conf/table/fetch.hpp"
#include "conf/table/formats.hpp"
#include "conf/table/hidden_keys.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/jobs.hpp"
#include "conf/table/map_side.hpp"
#include "conf/table/recording.hpp"
#include "conf/table/reduce.hpp"
#include "conf/table/shuffle_security.hpp"
#include "conf/table/shuffle_server.hpp"
#include "conf/table/skipping.hpp"
#include "conf/table/storage.hpp"
#include "conf/table/streaming.hpp"
#include "conf/table/task.hpp"
#include "conf/table/task_processes.hpp"
#include "conf/table/text_input.hpp"
#include "conf/table/yarn.hpp"

namespace faro::conf {
namespace {

/// A section's struct holds only handles, and a handle holds only its Setting. So the struct has the layout
/// of an array of rows, and no setting has to be listed a second time.
template <const auto& handles>
Section section() {
  static_assert(sizeof(handles) % sizeof(Setting) == 0, "every member of a section must be a handle");
  static const auto rows = std::bit_cast<std::array<Setting, sizeof(handles) / sizeof(Setting)>>(handles);
  return {handles.title, rows};
}

}  // namespace

std::span<const Section> table() {
  static const std::array sections{
      section<built_in_jobs>(),    section<fetch>(),          section<formats>(),
      section<input_output>(),     section<jobs>(),           section<map_side>(),
      section<recording>(),        section<reduce>(),         section<hidden_keys>(),
      section<shuffle_security>(), section<shuffle_server>(), section<skipping>(),
      section<storage>(),          section<streaming>(),      section<task>(),
      section<task_processes>(),   section<text_input>(),     section<yarn>(),
  };
  return sections;
}

}  // namespace faro::conf
