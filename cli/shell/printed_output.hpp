#pragma once

#include <string_view>

#include "faro/formats.hpp"
#include "os/descriptor.hpp"
#include "os/process/signals.hpp"

namespace faro::cli {

/// Reserves stdout for a job's parts. While it lives, whatever else this process prints there, such as a
/// job's own code, goes to stderr.
class PrintedOutput {
 public:
  /// Throws BadSettings if stdout is not open for writing.
  PrintedOutput();
  PrintedOutput(const PrintedOutput&) = delete;
  PrintedOutput& operator=(const PrintedOutput&) = delete;
  ~PrintedOutput();

  /// Prints the part files among `output.input_files()` in the order of their numbers. If there is any other
  /// file, which would be lost, it prints nothing and throws. A reader that has left gives an IoError.
  void print(FileSystem& output, os::Interrupts& interrupts);

 private:
  void write(std::string_view bytes, os::Interrupts& interrupts);
  [[nodiscard]] std::size_t room() const;

  os::Descriptor stdout_;
  bool is_file_ = false;
};

}  // namespace faro::cli
