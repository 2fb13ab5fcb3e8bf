#pragma once

#include <memory>

#include "codec/codec.hpp"
#include "faro/formats.hpp"
#include "task_runner/formats/sequence_file.hpp"
#include "task_runner/formats/text_input.hpp"

namespace faro::task_runner {

/// SequenceFileInputFormat: records of the types that each file names.
std::unique_ptr<InputFormat> sequence_input(const codec::CodecOptions& codecs, bool by_map_count);

/// SequenceFileAsTextInputFormat: each key and value as a Text of what Java's toString() gives.
std::unique_ptr<InputFormat> sequence_as_text_input(const codec::CodecOptions& codecs, bool by_map_count);

/// SequenceFileAsBinaryInputFormat: each key and value as it is serialised, in a BytesWritable. The file may
/// hold any classes.
std::unique_ptr<InputFormat> sequence_as_binary_input(const codec::CodecOptions& codecs, bool by_map_count);

/// AutoInputFormat: a file that starts with "SEQ" is a SequenceFile, and any other is text.
std::unique_ptr<InputFormat> auto_input(const TextInputOptions& options, std::string delimiter);

struct SequenceOutputOptions {
  /// The bytes of keys and values in each block.
  std::size_t block_size = 0;
  SequenceCompression compression = SequenceCompression::none;
  /// Null if and only if there is no compression.
  std::shared_ptr<const codec::Codec> codec = {};
};

/// SequenceFileOutputFormat.
std::unique_ptr<OutputFormat> sequence_output(SequenceOutputOptions options);

}  // namespace faro::task_runner
