#include "cli/cache_files.hpp"

#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "conf/table/streaming.hpp"
#include "conf/table/yarn.hpp"
#include "conf/text.hpp"
#include "os/url_text.hpp"
#include "storage/file_systems.hpp"
#include "storage/path.hpp"
#include "task_runner/local/local_options.hpp"
#include "task_runner/shipping/shipped_files.hpp"
#include "yarn/files/client_files.hpp"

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

/// Looks for paths with no scheme on a job's default file system.
class DefaultFileSystem {
 public:
  explicit DefaultFileSystem(const conf::Settings& settings) : settings_(settings) {}

  /// `item` is a path, perhaps with #NAME after it. One that is not found stays as it is.
  std::string qualified(const std::string& item) {
    const std::string source = item.substr(0, item.rfind('#'));
    if (source.empty() || !storage::parse_uri(source).scheme.empty()) return item;
    const Place place = find(source);
    if (!place.exists && !find(os::url_decoded(source, '+')).exists) return item;
    return place.uri + item.substr(source.size());
  }

 private:
  struct Place {
    std::string uri;
    bool exists = false;
  };

  [[nodiscard]] bool is_on_yarn() const { return settings_.get(conf::yarn.framework) == "yarn"; }

  /// Finds nothing on the local disks, where a path needs no scheme.
  Place find(const std::string& path) {
    const storage::FileSystems file_systems(storage::storage_options(settings_));
    // On YARN, the default may be in the site's files, which only the client reads.
    if (is_on_yarn() || file_systems.is_remote(path)) {
      storage::RemoteFileSystem::Entry entry = client().find(path);
      return {std::move(entry.uri), entry.kind != storage::RemoteFileSystem::Kind::missing};
    }
    const auto& hdfs = file_systems.hdfs();
    if (!hdfs || &file_systems.of(path) != &*hdfs) return {};
    const std::string absolute = hdfs->absolute(path);
    return {hdfs->qualified(absolute), hdfs->exists(absolute)};
  }

  const storage::RemoteFileSystem& client() {
    if (client_) return *client_;
    yarn::FileServerOptions options = yarn::file_server_options(settings_);
    if (is_on_yarn()) {
      options.start_client = [start = options.start_client](const yarn::ClientPurpose& /*of_local_job*/) {
        return start({.subject = "a job on YARN"});
      };
    }
    client_ = yarn::file_client_maker(std::move(options))([](pid_t /*client*/) {});
    client_->configure(task_runner::client_properties(settings_));
    return *client_;
  }

  const conf::Settings& settings_;
  std::shared_ptr<task_runner::RemoteClient> client_;
};

}  // namespace

void qualify_cache_files(const Invocation& invocation, conf::Settings& settings) {
  DefaultFileSystem file_system(settings);
  const auto qualify = [&](const conf::List& setting, const std::set<std::string>& local_items) {
    const std::vector<std::string> given = settings.get(setting);
    std::vector<std::string> items;
    items.reserve(given.size());
    for (const std::string& item : given)
      items.push_back(local_items.contains(item) ? item : file_system.qualified(item));
    if (items != given) settings.set(setting, conf::joined(items, ","), "the default file system");
  };
  qualify(conf::streaming.files, items_of(invocation, {"-files", "-file"}));
  qualify(conf::streaming.archives, items_of(invocation, {"-archives"}));
}

}  // namespace faro::cli
