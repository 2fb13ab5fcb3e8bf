#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/hadoop/fs/item.hpp"
#include "storage/file_systems.hpp"

namespace faro::cli::fs_shell {

/// Whether `word` is like hdfs://node:8020, with no path. That means the user's home folder.
bool names_only_host(std::string_view word);

/// Turns the words of a command into items, which it must outlive.
///
/// A cluster already has /tmp, /user and the user's home folder. Here each is created when a path needs it.
class Paths {
 public:
  /// If `names_new_folders`, a word that is exactly one of those folders does not create it, so that the
  /// -mkdir with which a script prepares a new HDFS succeeds.
  Paths(const storage::StorageOptions& options, bool names_new_folders);

  /// The item of exactly this name.
  [[nodiscard]] Item named(const std::string& word, storage::PlainPath plain = {}) const;
  /// As named(), for a word that is local unless it has a scheme. Hadoop reads it as a URI, so %20 is a
  /// space.
  [[nodiscard]] Item local(const std::string& word) const;
  /// What a glob matches, in order. A word with no wildcard gives one item, which need not exist. A glob that
  /// matches nothing gives the item of that very name if there is one, and otherwise nothing.
  [[nodiscard]] std::vector<Item> matches(const std::string& word, storage::PlainPath plain = {}) const;

  /// Whether it is the root of its file system, or the HDFS folder under any other name.
  [[nodiscard]] bool is_root(const Item& item) const;

 private:
  void create_standing_folders(const Item& item, bool is_relative) const;

  storage::FileSystems file_systems_;
  std::string default_host_;
  bool names_new_folders_;
};

}  // namespace faro::cli::fs_shell
