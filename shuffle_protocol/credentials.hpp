#pragma once

#include <map>
#include <string>
#include <string_view>

namespace faro::shuffle_protocol {

/// Hadoop's Token. A job token's password can be the shuffle secret.
struct Token {
  std::string identifier;
  std::string password;
  std::string kind;
  std::string service;

  bool operator==(const Token&) const = default;
};

/// The content of a Hadoop credentials file, by alias.
struct Credentials {
  std::map<std::string, Token, std::less<>> tokens;
  std::map<std::string, std::string, std::less<>> secrets;
};

/// Reads the Writable layout and the Protobuf one. CorruptData names `name`.
Credentials parse_credentials(std::string_view bytes, std::string_view name);

/// The shuffle secret in a credentials file: MapReduceShuffleToken, or else the JobToken's password.
std::string read_credentials_secret(const std::string& path);

/// The raw bytes of a file or a pipe, never trimmed. BadSettings if it cannot be read or is empty.
std::string read_secret_file(const std::string& path);

}  // namespace faro::shuffle_protocol
