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

void Host::check_version() {
  constexpr std::int64_t version = 1;
  if (call("version").number() != version)
    throw os::BadSettings("faro-yarn.jar is from another release of faro: install the two together");
}

}  // namespace faro::yarn
