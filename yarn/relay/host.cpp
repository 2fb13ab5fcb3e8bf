#include "yarn/relay/host.hpp"

#include "os/error.hpp"

namespace faro::yarn {

Message Host::call(const Message& request) {
  Message answer = exchange(request);
  const std::string outcome = answer.text();
  if (outcome == "refused") throw os::BadSettings(answer.text());
  if (outcome != "ok") throw os::Error(answer.text());
  return answer;
}

void Host::check_version() { check_jar_version(call("version").number()); }

void check_jar_version(std::int64_t version) {
  constexpr std::int64_t own_version = 5;
  if (version != own_version)
    throw os::BadSettings("faro-yarn.jar is from another release of faro: install the two together");
}

}  // namespace faro::yarn
