#pragma once

#include "faro/formats.hpp"

/// TeraSort's files: bare records, each a key and a value of fixed size. In a job, both are Texts.
namespace faro::task_runner {

inline constexpr std::size_t tera_key_size = 10;
inline constexpr std::size_t tera_record_size = 100;

/// A split has the records that start in it.
class TeraInput final : public InputFormat {
 public:
  /// Throws, naming the file, if it is not a whole number of records.
  std::unique_ptr<RecordReader> open(const FileSplit& split, FileSystem& files) override;
};

class TeraOutput final : public OutputFormat {
 public:
  std::unique_ptr<RecordWriter> open(ByteSink& file, RecordTypes types) override;
};

}  // namespace faro::task_runner
