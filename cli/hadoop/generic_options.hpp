#pragma once

#include <span>
#include <string>

#include "conf/settings.hpp"

namespace faro::cli {

/// Takes Hadoop's generic options off the front of `words`, into `settings`. Wherever they stand, the others
/// win over -conf. -files, -archives and -libjars have no effect, since no caller runs a user's code.
void take_generic_options(std::span<const std::string>& words, conf::Settings& settings);

}  // namespace faro::cli
