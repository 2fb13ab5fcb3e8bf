#include "yarn/jni/java_order.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "os/error.hpp"
#include "record/library/orders.hpp"
#include "record/writables.hpp"

namespace faro::yarn {
namespace {

using record::AvroType;

record::PigDirections pig_directions(const std::string& signs) {
  record::PigDirections directions;
  for (const char sign : signs) directions.push_back(sign == '+');
  return directions;
}

/// Reads what AvroKeySchema.java writes.
std::vector<AvroType> avro_schema(Message& answer) {
  using enum AvroType::Kind;
  using enum AvroType::Direction;
  const std::map<std::string, AvroType::Kind> kinds{
      {"NULL", null},   {"BOOLEAN", boolean}, {"INT", integer},  {"LONG", integer}, {"ENUM", integer},
      {"FLOAT", real4}, {"DOUBLE", real8},    {"BYTES", bytes},  {"STRING", bytes}, {"FIXED", fixed},
      {"ARRAY", array}, {"MAP", map},         {"UNION", choice}, {"RECORD", record}};
  const std::map<std::string, AvroType::Direction> directions{
      {"ASCENDING", ascending}, {"DESCENDING", descending}, {"IGNORE", ignored}};
  std::vector<AvroType> schema;
  while (answer.has_more()) {
    AvroType type{.kind = kinds.at(answer.text()), .fixed_size = answer.size()};
    for (std::uint64_t left = answer.size(); left > 0; --left)
      type.parts.push_back({.type = answer.size(), .direction = directions.at(answer.text())});
    schema.push_back(std::move(type));
  }
  return schema;
}

struct BuiltIn {
  /// The engine checks each key that it reads to be of this type, so the order need not.
  const WritableType* type = &record::opaque_type;
  /// Null if there is none.
  std::shared_ptr<const KeyOrder> order = {};
  bool samples = false;
};

/// Reads what BuiltInOrder.java writes.
BuiltIn built_in(Message answer, const ConfiguredOrder& configured) {
  if (!answer.has_more()) return {};
  const std::string family = answer.text();
  const std::string name = answer.text();
  if (family == "writable") return {.order = record::writable_order(name)};
  if (family == "avro") return {.order = record::avro_order(avro_schema(answer))};
  if (family == "pig") {
    record::PigDirections main = pig_directions(answer.text());
    return {.order = record::pig_order(name, std::move(main), pig_directions(answer.text()))};
  }
  const WritableType& type = record::type_or_opaque(name);
  const bool samples = answer.number() != 0;
  if (family == "type") return {&type, {std::shared_ptr<void>(), type.order}, samples};
  try {
    return {&type, configured(type), samples};
  } catch (const os::BadSettings&) {
    // The comparator has options that only it can follow.
    return {};
  }
}

}  // namespace

JavaKeys java_keys(Host& host, const ConfiguredOrder& configured,
                   std::unique_ptr<task_runner::ExternalComparator> comparator) {
  BuiltIn found = built_in(host.call("order"), configured);
  if (!found.order) host.call("order-change", "JOB_COMPARATOR");
  const auto report = [&host](task_runner::OrderChange change) {
    host.call("order-change",
              change == task_runner::OrderChange::rejected ? "REJECTED_ORDER" : "UNCOVERED_KEY");
  };
  return {found.type, std::make_shared<task_runner::ExternalOrder>(
                          task_runner::ExternalOrder::Parts{.comparator = std::move(comparator),
                                                            .built_in = std::move(found.order),
                                                            .samples = found.samples,
                                                            .on_change = report})};
}

}  // namespace faro::yarn
