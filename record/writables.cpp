#include "record/writables.hpp"

#include <fmt/core.h>

#include <array>

#include "conf/class_name.hpp"
#include "faro/detail/big_endian.hpp"
#include "faro/detail/hadoop_types.hpp"
#include "os/error.hpp"
#include "record/java/hash.hpp"
#include "record/number_order.hpp"
#include "record/other_writables.hpp"

namespace faro::record {
namespace {

constexpr std::array<NamedType, 17> all_named_types{{{"text", &text_type},
                                                     {"bytes", &bytes_type},
                                                     {"int", &int_type},
                                                     {"long", &long_type},
                                                     {"vint", &vint_type},
                                                     {"vlong", &vlong_type},
                                                     {"float", &float_type},
                                                     {"double", &double_type},
                                                     {"boolean", &boolean_type},
                                                     {"null", &null_type},
                                                     {"typedbytes", &typed_bytes_type},
                                                     {"byte", &byte_type},
                                                     {"short", &short_type},
                                                     {"md5", &md5_type},
                                                     {"utf8", &utf8_type},
                                                     {"map", &map_type},
                                                     {"sortedmap", &sorted_map_type}}};

std::int64_t falling_rank(std::string_view key) { return ~os::load_big_endian<std::int64_t>(key.data()); }

const NumberOrder<falling_rank> decreasing_order;

class HashPartitioner final : public index_format::Partitioner {
 public:
  HashPartitioner(const WritableType& key, std::size_t partitions) : key_(key), modulus_(partitions) {}

  void assign(const RecordBatch& batch, std::span<std::int32_t> partitions) override {
    const auto place_by = [&, modulus = modulus_](auto hash) {
      std::int32_t* out = partitions.data();
      for (const Record& record : batch.records())
        *out++ = modulus(static_cast<std::uint32_t>(hash(record.key)));
    };
    if (&key_ == &text_type) {
      place_by([](std::string_view key) { return hash_padded_bytes(1, text_payload(key)); });
    } else {
      place_by(key_.hash);
    }
  }

 private:
  const WritableType& key_;
  HashModulus modulus_;
};

}  // namespace

const WritableType* find_type(std::string_view name) {
  for (const auto& [short_name, type] : all_named_types) {
    if (conf::names_class(name, type->class_name, short_name)) return type;
  }
  return nullptr;
}

const WritableType& type_or_opaque(std::string_view name) {
  const WritableType* const type = find_type(name);
  return type != nullptr ? *type : opaque_type;
}

std::span<const NamedType> named_types() { return all_named_types; }

const KeyOrder& decreasing_long_order() { return decreasing_order; }

std::unique_ptr<index_format::Partitioner> hash_partitioner(const WritableType& key, std::size_t partitions) {
  return std::make_unique<HashPartitioner>(key, partitions);
}

}  // namespace faro::record
