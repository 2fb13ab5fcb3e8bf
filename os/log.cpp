#include "os/log.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <array>

namespace faro::os {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance("faro", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return instance;
}

spdlog::level::level_enum level_of(LogLevel level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  return levels.at(static_cast<std::size_t>(level));
}

}  // namespace

void log(LogLevel level, std::string_view message) { logger().log(level_of(level), message); }

void set_log_level(LogLevel level) { logger().set_level(level_of(level)); }

}  // namespace faro::os
