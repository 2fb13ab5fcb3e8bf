#include "fetcher/reply_head.hpp"

#include <fmt/core.h>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "fetcher/batch.hpp"

namespace faro::fetcher {

namespace http = boost::beast::http;

std::optional<ReplyHead> take_reply_head(std::string_view& bytes) {
  if (bytes.empty()) return std::nullopt;
  http::response_parser<http::empty_body> parser;
  parser.header_limit(max_reply_head_size);
  parser.body_limit(std::numeric_limits<std::uint64_t>::max());
  boost::beast::error_code error;
  const std::size_t used = parser.put(boost::asio::buffer(bytes), error);
  const bool may_be_http = std::string_view("HTTP/").starts_with(bytes.substr(0, 5));
  if (error == http::error::need_more && may_be_http) return std::nullopt;
  if (error) {
    throw CopyFailure(CopyFailure::Kind::refused,
                      fmt::format("the reply is not that of a shuffle server ({}): it starts with \"{}\"",
                                  may_be_http ? error.message() : "not HTTP", os::printable(bytes, 40)));
  }
  const auto& reply = parser.get();
  if (parser.chunked() && reply.result_int() == 200)
    throw CopyFailure(CopyFailure::Kind::refused, "the reply is chunked, as a shuffle server's never is");
  bytes.remove_prefix(used);
  const auto length = parser.content_length();
  return ReplyHead{.status = reply.result_int(),
                   .reason = reply.reason(),
                   .name = reply["name"],
                   .version = reply["version"],
                   .reply_hash = reply["ReplyHash"],
                   .retry_after = reply[http::field::retry_after],
                   .content_length = length ? std::optional(*length) : std::nullopt,
                   .keep_alive = parser.keep_alive()};
}

}  // namespace faro::fetcher
