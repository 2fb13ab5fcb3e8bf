#include "yarn/files/client_files.hpp"

#include <fmt/core.h>

#include <utility>

#include "storage/input_file.hpp"
#include "storage/overwriting.hpp"
#include "storage/path.hpp"
#include "yarn/files/file_server.hpp"
#include "yarn/files/file_streams.hpp"
#include "yarn/job/client_folders.hpp"

namespace faro::yarn {
namespace {

using storage::ListedFile;

/// In the driver it owns the server. In a worker it has only the server's address.
class ClientFiles final : public task_runner::RemoteClient {
 public:
  explicit ClientFiles(std::unique_ptr<FileServer> server) : server_(std::move(server)) {}
  explicit ClientFiles(std::string address) : address_(std::move(address)) {}
  ClientFiles(const ClientFiles&) = delete;
  ClientFiles& operator=(const ClientFiles&) = delete;
  // A JVM takes 0.3 s longer to exit while one of its threads waits in a read.
  ~ClientFiles() override { connections_->clear(); }

  void configure(Properties properties) override { server_->configure(std::move(properties)); }
  [[nodiscard]] std::string address() const override { return server_ ? server_->address() : address_; }

  [[nodiscard]] std::vector<ListedFile> list_inputs(const std::vector<std::string>& globs,
                                                    const storage::ListingOptions& options) const override {
    std::vector<ListedFile> files;
    for (const std::string& glob : globs) {
      Message answer =
          call("list the input", glob,
               Message("list", glob, options.recursive ? 1 : 0, options.ignores_subfolders ? 1 : 0));
      if (const std::string fault = answer.text(); !fault.empty())
        throw storage::BadPath(fmt::format("the input {} {}", os::printable(glob), os::printable(fault)));
      while (answer.has_more()) {
        ListedFile& file = files.emplace_back(ListedFile{.path = answer.text(),
                                                         .size = answer.size(),
                                                         .block_size = answer.size(),
                                                         .version = answer.text()});
        if (file.block_size == 0) file.block_size = options.block_size;
      }
    }
    return files;
  }

  void check_unchanged(const std::vector<ListedFile>& files) const override {
    if (files.empty()) return;
    Message request("changed");
    for (const ListedFile& file : files) request.add(file.path, file.version);
    if (Message changed = call("examine the input", files.front().path, request); changed.has_more())
      storage::refuse_changed(changed.text());
  }

  [[nodiscard]] std::unique_ptr<RandomAccessSource> open(const std::string& path) const override {
    return open_remote_file(connect(path), path);
  }

  [[nodiscard]] std::unique_ptr<ByteSink> create(const std::string& path) const override {
    return create_remote_file(connect(path), path);
  }

  [[nodiscard]] Entry find(const std::string& path) const override {
    Message answer = call("examine", path, Message("find", path));
    return next_entry(answer);
  }

  [[nodiscard]] std::vector<Entry> entries_in(const std::string& folder) const override {
    std::vector<Entry> entries;
    for (Message answer = call("list", folder, Message("children", folder)); answer.has_more();)
      entries.push_back(next_entry(answer));
    return entries;
  }

  void create_folder(const std::string& path) const override { call("create", path, Message("mkdir", path)); }

  [[nodiscard]] std::string stage(const std::string& output) const override {
    output_ = output;
    return call("create the output", output, Message("stage", output)).text();
  }

  void discard_stage() const override { call("remove the staging folder of", output_, Message("discard")); }

  [[nodiscard]] bool publish_stage() const override {
    const std::shared_ptr<FileConnection> connection = connect(output_);
    connection->set_interruptible(false);
    return trying_to("publish the output", output_,
                     [&] { return connection->call("publish").number() != 0; });
  }

  void prepare_to_replace(const std::string& output) const override {
    const std::shared_ptr<FileConnection> connection = connect(output);
    trying_to("examine the output", output, [&] {
      restore_previous_output(*connection, output);
      require_atomic_rename(*connection, output);
      require_replaceable(*connection, output);
    });
  }

  void require_no_input_in(const std::string& output, const std::vector<std::string>& files) const override {
    const std::shared_ptr<FileConnection> connection = connect(output);
    trying_to("examine the output", output, [&] { yarn::require_no_input_in(*connection, output, files); });
  }

  void replace(const std::string& staged, const std::string& output) const override {
    const std::shared_ptr<FileConnection> connection = connect(output);
    connection->set_interruptible(false);
    trying_to("replace the output", output, [&] {
      require_atomic_rename(*connection, output);
      replace_output(*connection, staged, output);
    });
  }

 private:
  /// Elsewhere, a crash could leave the old output's files in two folders.
  static void require_atomic_rename(Host& client, const std::string& output) {
    if (client.call("kind", output).text() == "missing" || client.call("is_on_hdfs", output).number() != 0)
      return;
    storage::refuse_to_overwrite(output,
                                 "its file system is not HDFS, and may not rename a folder in one step");
  }

  static Entry next_entry(Message& answer) {
    std::string uri = answer.text();
    const std::string kind = answer.text();
    if (kind == "missing") return {.uri = std::move(uri), .kind = Kind::missing};
    return {.uri = std::move(uri), .kind = kind == "folder" ? Kind::folder : Kind::file};
  }

  /// `path` is what the connection is wanted for.
  [[nodiscard]] std::shared_ptr<FileConnection> connect(const std::string& path) const {
    if (server_) server_->start_for(path);
    if (address().empty()) {
      throw os::BadSettings(fmt::format(
          "a task cannot open {}: Hadoop's client is started only for a job whose input, output or "
          "shipped files need it",
          os::printable(path)));
    }
    return trying_to("reach", path, [&] { return connections_->take(address()); });
  }

  Message call(std::string_view action, const std::string& path, const Message& request) const {
    const std::shared_ptr<FileConnection> connection = connect(path);
    return trying_to(action, path, [&] { return connection->call(request); });
  }

  std::unique_ptr<FileServer> server_;
  std::string address_;
  std::shared_ptr<ConnectionPool> connections_ = std::make_shared<ConnectionPool>();
  /// The output that is being staged, for messages.
  mutable std::string output_;
};

}  // namespace

task_runner::RemoteClientMaker file_client_maker(FileServerOptions options) {
  return [options = std::move(options)](std::function<void(pid_t)> on_start) {
    return std::make_shared<ClientFiles>(std::make_unique<FileServer>(options, std::move(on_start)));
  };
}

std::shared_ptr<const storage::FileSystem> connect_to_file_client(const std::string& address) {
  return std::make_shared<ClientFiles>(address);
}

}  // namespace faro::yarn
