#include "cli/shell/printed_output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>

#include "os/file.hpp"
#include "os/log.hpp"
#include "storage/path.hpp"

namespace faro::cli {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 20;

/// Shorter names come first, since part-100000 follows part-99999.
std::vector<std::string> parts_in_order(FileSystem& output) {
  std::vector<std::string> parts;
  for (const FileSystem::Entry& file : output.input_files()) parts.push_back(file.path);
  std::ranges::sort(parts, {}, [](const std::string& path) { return std::pair(path.size(), path); });
  for (const std::string& path : parts) {
    const std::string name = storage::name_of(path);
    if (name.starts_with("part-") && storage::parent_of(path) == storage::parent_of(parts.front())) continue;
    throw os::Error(fmt::format(
        "the job wrote {} beside its parts, and stdout has no place for it. Name a folder as the output.",
        os::printable(name)));
  }
  return parts;
}

void warn_of_several_sequence_files(FileSystem& output, const std::vector<std::string>& parts) {
  std::string head(4, '\0');
  if (parts.size() < 2 || output.open(parts.front())->read_at(0, head) < head.size() || head != "SEQ\x06")
    return;
  os::log(os::LogLevel::warning,
          fmt::format("stdout gets {} SequenceFiles in a row, which cannot be read as one", parts.size()));
}

}  // namespace

PrintedOutput::PrintedOutput() : stdout_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  struct stat status{};
  if (!stdout_ || ::fstat(stdout_.get(), &status) != 0) throw os::IoError("write", "stdout", errno);
  if ((::fcntl(stdout_.get(), F_GETFL) & O_ACCMODE) == O_RDONLY)
    throw os::BadSettings("the output is -, but stdout is not open for writing");
  is_file_ = S_ISREG(status.st_mode);
  static_cast<void>(std::fflush(stdout));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

PrintedOutput::~PrintedOutput() {
  static_cast<void>(std::fflush(stdout));
  std::clearerr(stdout);
  ::dup2(stdout_.get(), STDOUT_FILENO);
}

void PrintedOutput::print(FileSystem& output, os::Interrupts& interrupts) {
  const std::vector<std::string> parts = parts_in_order(output);
  warn_of_several_sequence_files(output, parts);
  std::string block(block_size, '\0');
  for (const std::string& path : parts) {
    const auto part = output.open(path);
    os::RangeSource bytes(*part, 0, part->size());
    while (const std::size_t got = bytes.read(block)) write({block.data(), got}, interrupts);
  }
}

/// Signals are blocked, so it waits in poll(), where it sees them, and never in write().
void PrintedOutput::write(std::string_view bytes, os::Interrupts& interrupts) {
  std::array<pollfd, 2> watched{{{stdout_.get(), POLLOUT, 0}, {interrupts.descriptor(), POLLIN, 0}}};
  while (!bytes.empty()) {
    if (os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), -1); }) < 0)
      throw os::IoError("wait for", "stdout", errno);
    if (watched[1].revents != 0) interrupts.check();
    const ssize_t written = ::write(stdout_.get(), bytes.data(), std::min(bytes.size(), room()));
    if (written < 0 && errno != EAGAIN && errno != EINTR) throw os::IoError("write", "stdout", errno);
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

/// How much stdout takes without blocking, once poll() has found it writable.
std::size_t PrintedOutput::room() const {
  if (is_file_) return block_size;
  int unread = 0;
  const int capacity = ::fcntl(stdout_.get(), F_GETPIPE_SZ);
  const bool is_empty_pipe = capacity > 0 && ::ioctl(stdout_.get(), FIONREAD, &unread) == 0 && unread == 0;
  return is_empty_pipe ? static_cast<std::size_t>(capacity) : PIPE_BUF;
}

}  // namespace faro::cli
