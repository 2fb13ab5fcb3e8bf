#pragma once

#include <memory>

#include "conf/settings.hpp"
#include "task_runner/engine/merge/external_order.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// What the engine needs to know about a Java job's keys.
struct JavaKeys {
  const WritableType* type;
  std::shared_ptr<const KeyOrder> order;
};

/// The order of the job's comparator, with the built-in equivalent that Java names for it, if any. `host`
/// must outlive the order.
JavaKeys java_keys(Host& host, const conf::Settings& settings,
                   std::unique_ptr<task_runner::ExternalComparator> comparator);

}  // namespace faro::yarn
