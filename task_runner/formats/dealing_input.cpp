#include "task_runner/formats/dealing_input.hpp"
#include "task_runner/formats/record_offsets.hpp"

#include <algorithm>
#include <utility>

namespace faro::task_runner {
namespace {

class ShareOfRecords final : public RecordReader, public RecordOffsets {
 public:
  ShareOfRecords(std::unique_ptr<RecordReader> whole, const DealtFile& file, const FileSplit& split)
      : whole_(std::move(whole)), file_(file), share_(file.share_at(split.start)), length_(split.length) {}

  std::span<const Record> next() override {
    for (;;) {
      if (undealt_.empty()) undealt_ = batch_ = whole_->next();
      if (undealt_.empty()) return {};
      first_ = batch_.size() - undealt_.size();
      const bool is_ours = runs_ % file_.shares() == share_;
      const std::span<const Record> records = take_from_run();
      if (is_ours) return records;
    }
  }

  [[nodiscard]] bool pads_values() const override { return whole_->pads_values(); }
  [[nodiscard]] RecordTypes types() const override { return whole_->types(); }

  [[nodiscard]] std::uint64_t bytes_read() const override {
    const double part = static_cast<double>(whole_->bytes_read()) / static_cast<double>(file_.size);
    return std::min(static_cast<std::uint64_t>(part * static_cast<double>(length_)), length_);
  }

  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::size_t index) const override {
    return offset_in(*whole_, first_ + index);
  }

 private:
  /// Takes as much of the current run as `undealt_` holds.
  std::span<const Record> take_from_run() {
    std::size_t count = 0;
    std::uint64_t size = run_size_;
    for (; count < undealt_.size() && size < dealt_run_size; ++count) {
      // One is added so that a run of empty records ends too.
      size += undealt_[count].key.size() + undealt_[count].value.size() + 1;
    }
    const bool has_ended = size >= dealt_run_size;
    run_size_ = has_ended ? 0 : size;
    runs_ += has_ended ? 1 : 0;
    return std::exchange(undealt_, undealt_.subspan(count)).first(count);
  }

  std::unique_ptr<RecordReader> whole_;
  DealtFile file_;
  std::uint64_t share_;
  std::uint64_t length_;
  /// The last batch of `whole_`, and where in it the records start that next() has returned.
  std::span<const Record> batch_;
  std::size_t first_ = 0;
  std::span<const Record> undealt_;
  /// How many runs have ended, and the size so far of the next.
  std::uint64_t runs_ = 0;
  std::uint64_t run_size_ = 0;
};

class DealingInput final : public InputFormat {
 public:
  DealingInput(std::unique_ptr<InputFormat> format, DealtFiles files)
      : format_(std::move(format)), dealt_(std::move(files)) {}

  std::vector<FileSplit> splits(FileSystem& files, const Configuration& settings) override {
    return format_->splits(files, settings);
  }

  std::unique_ptr<RecordReader> open(const FileSplit& split, FileSystem& files) override {
    const auto dealt = dealt_.find(split.path);
    if (dealt == dealt_.end()) return format_->open(split, files);
    const DealtFile& file = dealt->second;
    return std::make_unique<ShareOfRecords>(format_->open({split.path, 0, file.size}, files), file, split);
  }

 private:
  std::unique_ptr<InputFormat> format_;
  DealtFiles dealt_;
};

}  // namespace

std::unique_ptr<InputFormat> dealing_input(std::unique_ptr<InputFormat> format, DealtFiles files) {
  return std::make_unique<DealingInput>(std::move(format), std::move(files));
}

}  // namespace faro::task_runner
