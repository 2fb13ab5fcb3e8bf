#include "cli/hadoop/generic_options.hpp"

#include "conf/site_values.hpp"
#include "conf/table/storage.hpp"
#include "conf/table/yarn.hpp"
#include "conf/text.hpp"

namespace faro::cli {

void take_generic_options(std::span<const std::string>& words, conf::Settings& settings) {
  conf::Settings given;
  while (words.size() > 1) {
    const std::string& option = words[0];
    const std::string& value = words[1];
    const bool is_joined = option.starts_with("-D") && option != "-D";
    if (option.starts_with("-D")) {
      given.define(is_joined ? option.substr(2) : value);
    } else if (option == "-fs") {
      given.set(conf::storage.default_file_system, value, option);
    } else if (option == "-conf" || option == "--conf") {
      settings.load(value);
    } else if (option == "-jt") {
      const bool is_local = conf::lowered(value) == "local";
      given.set(conf::yarn.framework, is_local ? "local" : "yarn", option);
      if (!is_local) given.set({.key = "yarn.resourcemanager.address", .value = value, .source = option});
    } else if (option == "-tokenCacheFile") {
      given.set({.key = "mapreduce.job.credentials.binary", .value = value, .source = option});
    } else if (option != "-files" && option != "-archives" && option != "-libjars") {
      break;
    }
    words = words.subspan(is_joined ? 1 : 2);
  }
  for (conf::Entry& entry : given.entries()) settings.set(std::move(entry));
  conf::finish_loading(settings);
}

}  // namespace faro::cli
