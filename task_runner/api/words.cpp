#include "faro/words.hpp"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "task_runner/api/words.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace faro::detail::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;

std::uint64_t find_blanks(const char* text, std::size_t size) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text);
  const auto blanks_of = [&](auto chunk) HWY_ATTR {
    const auto is = [&](char blank)
                        HWY_ATTR { return hn::Eq(chunk, hn::Set(tag, static_cast<std::uint8_t>(blank))); };
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, hn::Or(hn::Or(hn::Or(is(' '), is('\t')), hn::Or(is('\r'), is('\n'))), is('\f')),
                      bits.data());
    std::uint64_t word = 0;
    std::memcpy(&word, bits.data(), sizeof word);
    return word;
  };
  std::uint64_t blanks = size < 64 ? ~std::uint64_t{0} << size : 0;
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86 && !HWY_MEM_OPS_MIGHT_FAULT
  return blanks | blanks_of(hn::MaskedLoad(hn::FirstN(tag, HWY_MIN(size, 64)), tag, bytes));
#else
  std::array<std::uint8_t, 64> padded{};
  if (size < 64) bytes = static_cast<const std::uint8_t*>(std::memcpy(padded.data(), bytes, size));
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag))
    blanks |= blanks_of(hn::LoadU(tag, bytes + at)) << at;
  return blanks;
#endif
}

}  // namespace faro::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faro::detail {

HWY_EXPORT(find_blanks);

std::uint64_t blanks_in(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(find_blanks)(text.data(), text.size());
}

}  // namespace faro::detail
#endif
