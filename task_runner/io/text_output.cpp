#include "task_runner/io/text_output.hpp"

#include <cstring>

namespace faro::task_runner {
namespace {

using index_format::null_type;
using index_format::text_payload;
using index_format::text_type;
using index_format::WritableType;

constexpr std::size_t chunk = RecordBatch::padding;

/// Copies whole chunks, so both sides need `chunk` spare bytes. It beats memcpy on fields of usual length.
char* copy_chunks(char* out, std::string_view bytes) {
  std::size_t at = 0;
  do {
    std::memcpy(out + at, bytes.data() + at, chunk);
    at += chunk;
  } while (at < bytes.size());
  return out + bytes.size();
}

class TextWriter final : public RecordWriter {
 public:
  TextWriter(ByteSink& file, RecordTypes types, const std::string& separator,
             const index_format::Codec* codec)
      : compressor_(codec != nullptr ? codec->compress(file) : nullptr),
        out_(compressor_ ? *compressor_ : file),
        types_(types),
        padded_separator_((types.key == &null_type || types.value == &null_type ? "" : separator) +
                          std::string(chunk, '\0')),
        separator_(padded_separator_.data(), padded_separator_.size() - chunk) {}

  void write(const RecordBatch& batch) override {
    if (types_.key == &null_type && types_.value == &null_type) return;
    const bool has_key = types_.key == &text_type;
    const bool has_value = types_.value == &text_type;
    const bool is_text = (has_key || types_.key == &null_type) && (has_value || types_.value == &null_type);
    if (is_text && batch.bytes() + batch.records().size() * (separator_.size() + 1) <= overflow) {
      put_texts(batch, has_key, has_value);
    } else {
      for (const Record& record : batch.records()) {
        put_field(*types_.key, record.key);
        put(separator_);
        put_field(*types_.value, record.value);
        put("\n");
      }
    }
  }

  void close() override {
    if (used_ > 0) out_.write({buffer_->data(), used_});
    if (compressor_) compressor_->close();
  }

 private:
  /// Every write but the last has this size, so the kernel fills whole pages.
  static constexpr std::size_t block = std::size_t{256} << 10;
  /// Room for one batch past a block's end.
  static constexpr std::size_t overflow = 2 * RecordBatch::usual_bytes;
  using Buffer = std::array<char, block + overflow + chunk>;

  void put_texts(const RecordBatch& batch, bool has_key, bool has_value) {
    const std::string_view separator = separator_;
    char* at = buffer_->data() + used_;
    for (const Record record : batch.records()) {
      if (has_key) at = copy_chunks(at, text_payload(record.key));
      at = copy_chunks(at, separator);
      if (has_value) at = copy_chunks(at, text_payload(record.value));
      *at++ = '\n';
    }
    used_ = static_cast<std::size_t>(at - buffer_->data());
    write_full_block();
  }

  void put_field(const WritableType& type, std::string_view serialised) {
    if (&type == &text_type) return put(text_payload(serialised));
    if (&type == &null_type) return;
    formatted_.clear();
    type.append_text(serialised, formatted_);
    put(formatted_);
  }

  void put(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, overflow);
      index_format::copy_bytes(buffer_->data() + used_, part);
      used_ += part.size();
      bytes.remove_prefix(part.size());
      write_full_block();
    }
  }

  void write_full_block() {
    if (used_ < block) return;
    out_.write({buffer_->data(), block});
    used_ -= block;
    std::memcpy(buffer_->data(), buffer_->data() + block, used_);
  }

  std::unique_ptr<ByteSink> compressor_;
  ByteSink& out_;
  RecordTypes types_;
  std::string padded_separator_;
  std::string_view separator_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::size_t used_ = 0;
  std::string formatted_;
};

class TextOutput final : public OutputFormat {
 public:
  TextOutput(std::string separator, std::shared_ptr<const index_format::Codec> codec)
      : separator_(std::move(separator)), codec_(std::move(codec)) {}

  [[nodiscard]] std::string suffix() const override { return codec_ ? std::string(codec_->suffix()) : ""; }

  std::unique_ptr<RecordWriter> open(ByteSink& file, RecordTypes types) override {
    return std::make_unique<TextWriter>(file, types, separator_, codec_.get());
  }

 private:
  std::string separator_;
  std::shared_ptr<const index_format::Codec> codec_;
};

}  // namespace

std::unique_ptr<OutputFormat> text_output(std::string separator,
                                          std::shared_ptr<const index_format::Codec> codec) {
  return std::make_unique<TextOutput>(std::move(separator), std::move(codec));
}

}  // namespace faro::task_runner
