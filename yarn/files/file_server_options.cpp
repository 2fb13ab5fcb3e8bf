#include "yarn/files/file_server_options.hpp"

#include "conf/settings.hpp"
#include "storage/options.hpp"
#include "storage/path.hpp"
#include "yarn/files/file_connection.hpp"

namespace faro::yarn {

FileServerOptions file_server_options(const conf::Settings& settings) {
  return {.default_scheme = storage::parse_uri(storage::storage_options(settings).default_file_system).scheme,
          .start_client =
              [kept = std::make_shared<const conf::Settings>(settings)](const ClientPurpose& purpose) {
                return std::make_unique<HadoopClient>(*kept, purpose, await_answer);
              }};
}

}  // namespace faro::yarn
