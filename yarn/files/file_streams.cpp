#include "yarn/files/file_streams.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>

namespace faro::yarn {
namespace {

class RemoteInput final : public RandomAccessSource {
 public:
  RemoteInput(std::shared_ptr<FileConnection> connection, std::string path, std::uint64_t size)
      : connection_(std::move(connection)), path_(std::move(path)), size_(size) {}
  RemoteInput(const RemoteInput&) = delete;
  RemoteInput& operator=(const RemoteInput&) = delete;

  ~RemoteInput() override {
    try {
      take_read_ahead();
      connection_->call("close");
    } catch (const os::Error&) {  // NOLINT(bugprone-empty-catch): all that was wanted has been read.
    }
  }

  std::size_t read_at(std::uint64_t offset, std::span<char> into) const override {
    const std::scoped_lock lock(mutex_);
    const std::size_t wanted = std::min<std::uint64_t>(into.size(), size_ - std::min(offset, size_));
    for (std::size_t done = 0; done < wanted;) {
      const std::uint64_t at = offset + done;
      if (!held_.holds(at)) trying_to("read", path_, [&] { fetch(at, wanted - done); });
      const std::size_t size = std::min<std::uint64_t>(wanted - done, held_.end() - at);
      std::memcpy(&into[done], &connection_->piece(held_.piece)[at - held_.offset], size);
      done += size;
    }
    return wanted;
  }

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::string_view name() const override { return path_; }

 private:
  /// Bytes of the file, at the start of one piece of the shared memory.
  struct Range {
    std::uint64_t offset = 0;
    std::size_t size = 0;
    int piece = 0;

    [[nodiscard]] std::uint64_t end() const { return offset + size; }
    [[nodiscard]] bool holds(std::uint64_t at) const { return at >= offset && at < end(); }
  };

  /// Makes `held_` hold the byte at `offset`. The read-ahead starts small and doubles, so that a header or a
  /// sample costs little.
  void fetch(std::uint64_t offset, std::size_t wanted) const {
    constexpr std::size_t least_size = std::size_t{64} << 10;
    const bool is_sequential = held_.size > 0 && offset == held_.end();
    if (const std::optional<Range> ahead = take_read_ahead(); ahead && ahead->holds(offset)) {
      held_ = *ahead;
    } else {
      const Range range = start_read(offset, std::max(wanted, least_size));
      connection_->finish();
      held_ = range;
    }
    if (is_sequential && held_.end() < size_) ahead_ = start_read(held_.end(), 2 * held_.size);
  }

  Range start_read(std::uint64_t offset, std::size_t size) const {
    const Range range{.offset = offset,
                      .size = std::min<std::uint64_t>({size, FileConnection::piece_size, size_ - offset}),
                      .piece = 1 - held_.piece};
    connection_->start(Message("read", range.offset, range.size, range.piece));
    return range;
  }

  /// Empty if there was none, or it failed. It may have failed at bytes that nobody wants, and if not, the
  /// read is made again and reports the failure.
  std::optional<Range> take_read_ahead() const {
    const std::optional<Range> range = std::exchange(ahead_, std::nullopt);
    try {
      if (range) connection_->finish();
      return range;
    } catch (const os::Error&) {
      if (!connection_->is_idle()) throw;
      return std::nullopt;
    }
  }

  std::shared_ptr<FileConnection> connection_;
  std::string path_;
  std::uint64_t size_;
  mutable std::mutex mutex_;
  mutable Range held_;
  mutable std::optional<Range> ahead_;
};

class RemoteSink final : public ByteSink {
 public:
  RemoteSink(std::shared_ptr<FileConnection> connection, std::string path)
      : connection_(std::move(connection)), path_(std::move(path)) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::span<char> room = connection_->piece(piece_).subspan(filled_);
      const std::size_t size = bytes.copy(room.data(), room.size());
      bytes.remove_prefix(size);
      filled_ += size;
      if (size == room.size()) trying_to("write", path_, [&] { send(); });
    }
  }

  void close() override {
    trying_to("write", path_, [&] {
      send();
      connection_->finish();
      connection_->call("close");
    });
  }

 private:
  void send() {
    if (!connection_->is_idle()) connection_->finish();
    connection_->start(Message("write", std::exchange(filled_, 0), piece_));
    piece_ = 1 - piece_;
  }

  std::shared_ptr<FileConnection> connection_;
  std::string path_;
  int piece_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace

std::unique_ptr<RandomAccessSource> open_remote_file(std::shared_ptr<FileConnection> connection,
                                                     const std::string& path) {
  const std::int64_t size = trying_to("open", path, [&] { return connection->call("open", path).number(); });
  if (size < 0) throw os::IoError("open", path, ENOENT);
  return std::make_unique<RemoteInput>(std::move(connection), path, static_cast<std::uint64_t>(size));
}

std::unique_ptr<ByteSink> create_remote_file(std::shared_ptr<FileConnection> connection,
                                             const std::string& path) {
  trying_to("create", path, [&] { connection->call("create", path); });
  return std::make_unique<RemoteSink>(std::move(connection), path);
}

}  // namespace faro::yarn
