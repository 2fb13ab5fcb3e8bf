#pragma once

#include <cstdint>
#include <string>

namespace faro::cli::fs_shell {

/// The digits of `size`, or with `is_short` what -h prints, as in "1023", "1 K" and "1.5 M".
std::string size_text(std::uint64_t size, bool is_short);

}  // namespace faro::cli::fs_shell
