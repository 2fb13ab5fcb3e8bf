#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shuffle_protocol/fields.hpp"

namespace faro::fetcher {

struct ServerAddress {
  /// A name or an address, without brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Reads "host:port" or "[IPv6 address]:port".
  static std::optional<ServerAddress> parse(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto port = shuffle_protocol::parse_decimal<std::uint16_t>(text.substr(colon + 1));
    std::string_view host = text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    constexpr std::string_view allowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:%";
    if (port.value_or(0) == 0 || host.empty() || host.find_first_not_of(allowed) != std::string_view::npos)
      return std::nullopt;
    return ServerAddress{std::string(host), *port};
  }
};

}  // namespace faro::fetcher
