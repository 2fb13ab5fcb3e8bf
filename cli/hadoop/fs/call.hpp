#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/hadoop/fs/arguments.hpp"
#include "cli/hadoop/fs/paths.hpp"
#include "conf/settings.hpp"
#include "os/file.hpp"

namespace faro::cli::fs_shell {

/// Stdout, for the bytes of files. A write that fails is a Failure in Hadoop's words.
class FileOutput final : public ByteSink {
 public:
  void write(std::string_view bytes) override;
  void close() override {}
};

/// One run of one verb.
class Call {
 public:
  using Action = std::function<void(const Item&)>;
  using Expansion = std::function<std::vector<Item>(const std::string& word)>;

  /// `verb` has no dash.
  Call(std::string verb, std::vector<std::string> words, const conf::Settings& all_settings);

  /// Adds to stdout. As in Hadoop, the verb goes on if nobody reads it.
  void print(std::string_view text);
  void flush();
  /// Prints "VERB: message" on stderr.
  void warn(std::string_view message);
  /// Runs `action`. If that fails, it reports the failure under the name `shown`, and sets the exit code.
  void attempt(std::string_view shown, const std::function<void()>& action);

  /// What the operands stand for. By default they are globs. One that gives nothing is reported.
  std::vector<Item> items(const Expansion& expand = {});
  /// Attempts `action` on each item, and reports those that are missing.
  void for_each(const std::vector<Item>& items, const Action& action);
  /// Runs `action` on `item`, and then attempts it on all below. It follows no link to a folder, except
  /// `item`.
  void walk(const Item& item, const Action& action);

  /// Fails for a folder. A local file is checked against its .crc file, unless -ignoreCrc was given.
  [[nodiscard]] std::unique_ptr<RandomAccessSource> open(const Item& item) const;
  /// Writes all the bytes of a file, a pipe or a device to `out`.
  void pour(const Item& item, ByteSink& out) const;

  const conf::Settings& settings;
  const storage::StorageOptions options;
  const Paths paths;
  Arguments arguments;
  int exit_code = 0;

 private:
  std::string verb_;
  std::string unprinted_;
  bool has_reader_ = true;
};

/// Writes the rest of `source` to `out`.
void pour(os::ByteSource& source, ByteSink& out);

/// Writes `file` from `offset` to its end, and returns where that was.
std::uint64_t pour_from(const RandomAccessSource& file, std::uint64_t offset, ByteSink& out);

os::File standard_input();

}  // namespace faro::cli::fs_shell
