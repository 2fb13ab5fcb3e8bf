#include <fmt/core.h>

#include "cli/cache_files.hpp"
#include "cli/help.hpp"
#include "cli/job_command.hpp"
#include "cli/streaming_request.hpp"
#include "cli/streaming_words.hpp"

namespace faro::cli {
namespace {

int run_streaming(Invocation& invocation) {
  parse_streaming_words(invocation.words, invocation);
  if (wants_streaming_help(invocation)) {
    fmt::print("{}", help_text(streaming_definition(), "faro streaming"));
    return 0;
  }
  auto request = streaming_request(invocation);
  qualify_cache_files(invocation, request.settings);
  require_shipped_files(request.settings);
  return run_job_command(request, {invocation.value("--counters"), invocation.value("--report")},
                         *console_observer(invocation.has("--quiet")));
}

}  // namespace

Command streaming_command() {
  auto command = streaming_definition();
  command.run = run_streaming;
  return command;
}

}  // namespace faro::cli
