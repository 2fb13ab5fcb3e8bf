#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/process/signals.hpp"

namespace faro::cli {

/// The inputs of a job that can be read only once: `-`, named pipes and `<(...)`. Each is saved to a file, so
/// that it can be split, and so that a map can be tried again.
class PipedInputs {
 public:
  struct Saving {
    /// An existing folder, which must outlive the job.
    std::string folder;
    /// Whether compressed data gets the suffix of its codec, by which the job knows to decompress it.
    bool adds_suffixes = true;
    /// Gives the glob by which tasks find a file of this machine.
    std::function<std::string(const std::string&)> share;
  };

  /// Finds the pipes among `inputs`, each of which is a comma-separated list. It opens none. Throws
  /// BadSettings if one is named twice.
  explicit PipedInputs(const std::vector<std::string>& inputs);

  [[nodiscard]] bool empty() const { return pipes_.empty(); }
  /// The inputs as they stand, in which a name such as /dev/stdin has the scheme of this machine's files.
  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  /// The file that `-` reads, if stdin is a file with a name.
  [[nodiscard]] const std::optional<std::string>& stdin_file() const { return stdin_file_; }

  /// Reads every pipe to its end, and returns the inputs with the saved files in their places. The pipes are
  /// read side by side, since one program may be writing to them all.
  std::vector<std::string> save(const Saving& saving, os::Interrupts& interrupts) &&;

 private:
  struct Pipe {
    /// As the user gave it.
    std::string word;
    /// The descriptor, if this process has it open already.
    std::optional<int> inherited;
    dev_t device = 0;
    ino_t inode = 0;
    /// Its index in `inputs_`.
    std::size_t place = 0;
  };

  static std::optional<Pipe> pipe_named(std::string_view word);
  void add(std::string_view word);

  std::vector<std::string> inputs_;
  std::vector<Pipe> pipes_;
  std::optional<std::string> stdin_file_;
};

}  // namespace faro::cli
