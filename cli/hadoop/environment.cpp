#include "cli/hadoop/environment.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "cli/hadoop/hadoop_log.hpp"
#include "conf/table/input_output.hpp"
#include "conf/table/storage.hpp"
#include "conf/table/yarn.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/folder.hpp"
#include "storage/local_disks.hpp"
#include "storage/writing.hpp"

namespace faro::cli {
namespace {

std::string variable(const char* name) {
  const char* const value = ::secure_getenv(name);
  return value != nullptr ? value : "";
}

/// `text` is a level of log4j's, perhaps with more after a comma, as in "WARN,console". Errors always show.
void set_level(std::string_view text) {
  const std::string level = conf::lowered(conf::trimmed(text.substr(0, text.find(','))));
  if (level == "warn") set_hadoop_log_level(os::LogLevel::warning);
  if (level == "error" || level == "fatal" || level == "off") set_hadoop_log_level(os::LogLevel::error);
}

/// Creates the local folder that serves as hdfs:///, and returns it.
std::string make_hdfs_root() {
  auto root = variable("FARO_HDFS_ROOT");
  if (root.empty()) {
    const auto data = variable("XDG_DATA_HOME");
    const auto home = variable("HOME");
    if (data.empty() && home.empty()) throw os::BadSettings("set FARO_HDFS_ROOT to a folder for hdfs:///");
    root = (data.empty() ? home + "/.local/share" : data) + "/faro/hdfs";
  }
  root = storage::local_path(root);
  storage::create_folders(root, {});
  // Tasks may run this program too, from another folder.
  ::setenv("FARO_HDFS_ROOT", root.c_str(), 1);
  return root;
}

/// Whether a site's key says where the cluster runs tasks, or how its nodes serve one another. The stand-in
/// runs jobs on this machine.
bool describes_cluster(std::string_view key) {
  return key == "mapreduce.framework.name" || key == "hadoop.tmp.dir" ||
         key.starts_with("mapreduce.cluster.") || key.starts_with("mapreduce.shuffle.");
}

void load_site(const std::string& folder, conf::Settings& settings) {
  conf::Settings site;
  for (const char* const name : {"/core-site.xml", "/mapred-site.xml"}) {
    if (os::exists(folder + name)) site.load(folder + name);
  }
  for (conf::Entry& entry : site.entries()) {
    if (!describes_cluster(entry.key)) settings.set(std::move(entry));
  }
}

}  // namespace

void take_shell_options(std::span<const std::string>& words) {
  std::string level = variable("HADOOP_LOGLEVEL");
  while (!words.empty()) {
    const std::string& option = words.front();
    if (option == "--debug" || option == "--buildpaths") {
      words = words.subspan(1);
      continue;
    }
    if (option != "--config" && option != "--loglevel") break;
    if (words.size() < 2) throw os::BadSettings(fmt::format("No parameter provided for {}", option));
    if (option == "--loglevel") {
      level = words[1];
    } else if (std::error_code missing; std::filesystem::is_directory(words[1], missing)) {
      ::setenv("HADOOP_CONF_DIR", words[1].c_str(), 1);
    } else {
      throw os::BadSettings(
          fmt::format("Cannot find configuration directory \"{}\"", os::printable(words[1])));
    }
    words = words.subspan(2);
  }
  const std::string logger = variable("HADOOP_ROOT_LOGGER");
  set_level(logger.empty() ? level : logger);
}

void load_hadoop_environment(conf::Settings& settings) {
  if (const std::string folder = variable("HADOOP_CONF_DIR"); !folder.empty()) {
    load_site(folder, settings);
    // Tasks may run this program too, from another folder.
    ::setenv("HADOOP_CONF_DIR", std::filesystem::absolute(folder).c_str(), 1);
  }
  if (!settings.is_set(conf::input_output.hdfs_root))
    settings.pick(conf::input_output.hdfs_root, make_hdfs_root(), "faro-hadoop");
}

void pick_file_system_of_job(conf::Settings& settings) {
  if (settings.get(conf::yarn.framework) != "yarn")
    settings.pick(conf::storage.default_file_system, "hdfs:///", "faro-hadoop");
}

}  // namespace faro::cli
