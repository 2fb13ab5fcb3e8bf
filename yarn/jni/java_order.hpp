#pragma once

#include <functional>
#include <memory>

#include "task_runner/engine/merge/external_order.hpp"
#include "yarn/relay/host.hpp"

namespace faro::yarn {

/// What the engine needs to know about a Java job's keys.
struct JavaKeys {
  const WritableType* type;
  std::shared_ptr<const KeyOrder> order;
};

/// Makes the order that a job's settings give to keys of a type. Throws BadSettings if faro has none.
using ConfiguredOrder = std::function<std::shared_ptr<const KeyOrder>(const WritableType&)>;

/// The order of the job's comparator, with the built-in equivalent that Java names for it, if any. `host`
/// must outlive the order.
JavaKeys java_keys(Host& host, const ConfiguredOrder& configured,
                   std::unique_ptr<task_runner::ExternalComparator> comparator);

}  // namespace faro::yarn
