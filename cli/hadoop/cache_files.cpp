#include "cli/hadoop/cache_files.hpp"

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "conf/table/streaming.hpp"
#include "conf/text.hpp"
#include "os/url_text.hpp"
#include "storage/file_systems.hpp"
#include "storage/path.hpp"
#include "task_runner/shipping/shipped_files.hpp"

namespace faro::cli {
namespace {

std::set<std::string> items_of(const Invocation& invocation, std::initializer_list<const char*> options) {
  std::set<std::string> items;
  for (const char* const option : options) {
    for (const std::string& list : invocation.values(option)) {
      for (const std::string_view item : conf::split(list, ","))
        items.emplace(conf::trimmed(task_runner::keeping_own_name(item)));
    }
  }
  return items;
}

/// `item` is a path, perhaps with #NAME after it.
std::string qualified(const std::string& item, const storage::FileSystems& file_systems) {
  const std::string source = item.substr(0, item.rfind('#'));
  if (source.empty() || !storage::parse_uri(source).scheme.empty() || file_systems.is_remote(source))
    return item;
  const auto& hdfs = file_systems.hdfs();
  if (!hdfs || &file_systems.of(source) != &*hdfs) return item;
  const std::string path = hdfs->absolute(source);
  if (!hdfs->exists(path) && !hdfs->exists(hdfs->absolute(os::url_decoded(source, '+')))) return item;
  return hdfs->qualified(path) + item.substr(source.size());
}

void qualify(conf::Settings& settings, const conf::List& setting, const std::set<std::string>& local_items) {
  if (!settings.is_set(setting)) return;
  const storage::FileSystems file_systems(storage::storage_options(settings));
  const std::vector<std::string> given = settings.get(setting);
  std::vector<std::string> items;
  items.reserve(given.size());
  for (const std::string& item : given)
    items.push_back(local_items.contains(item) ? item : qualified(item, file_systems));
  if (items != given) settings.set(setting, conf::joined(items, ","), "faro-hadoop");
}

}  // namespace

void qualify_cache_files(const Invocation& invocation, conf::Settings& settings) {
  qualify(settings, conf::streaming.files, items_of(invocation, {"-files", "-file"}));
  qualify(settings, conf::streaming.archives, items_of(invocation, {"-archives"}));
}

}  // namespace faro::cli
