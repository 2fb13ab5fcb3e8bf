#include "cli/shell/piped_inputs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "cli/shell/descriptors.hpp"
#include "codec/codec.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"
#include "os/scratch.hpp"
#include "storage/glob.hpp"
#include "storage/local_disks.hpp"
#include "task_runner/formats/file_signature.hpp"

namespace faro::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_size = std::size_t{1} << 20;

/// The path by which other processes can open the file or folder that `descriptor` has open.
std::optional<std::string> path_of(int descriptor) {
  const std::string link = fmt::format("/proc/self/fd/{}", descriptor);
  std::error_code none;
  fs::path path = fs::canonical(link, none);
  const bool is_stored = fs::is_regular_file(path, none) || fs::is_directory(path, none);
  if (!is_stored || !fs::equivalent(path, link, none)) return std::nullopt;
  return path;
}

/// A name that no listing takes for a hidden one, and that Hadoop's paths can hold.
std::string saved_name(const std::string& word, std::optional<int> inherited) {
  if (inherited) return *inherited == STDIN_FILENO ? "stdin" : fmt::format("pipe-{}", *inherited);
  constexpr std::size_t longest_name = 200;
  std::string name = storage::name_of(word);
  name.erase(0, name.size() - std::min(name.size(), longest_name));
  std::ranges::replace_if(name, [](char byte) { return byte == ':' || byte == ','; }, '_');
  return name.starts_with('_') || name.starts_with('.') ? "pipe" + name : name;
}

/// Renames a file of compressed data, and returns its path.
std::string with_codec_suffix(const std::string& path) {
  if (codec::codec_for_path(path, {})) return path;
  std::string head(task_runner::signature_size, '\0');
  head.resize(os::File::open(path).read_at(0, head));
  const auto kind = task_runner::recognize_file(head);
  if (!kind || kind->suffix.empty()) return path;
  std::string renamed = path + std::string(kind->suffix);
  if (std::rename(path.c_str(), renamed.c_str()) != 0) throw os::IoError("rename", path, errno);
  return renamed;
}

/// Copies one pipe to a file.
class Copy {
 public:
  Copy(const std::string& word, std::optional<int> inherited, const std::string& path)
      : name_(word == "-" ? "stdin" : word), to_(os::File::create(path, 0600)) {
    // Without O_NONBLOCK, the open would wait for a writer. poll() waits for one instead.
    from_.reset(inherited ? ::fcntl(*inherited, F_DUPFD_CLOEXEC, 0)
                          : ::open(storage::local_path(word).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!from_) throw os::BadSettings(os::IoError("read the input", name_, errno).what());
    // A larger pipe needs fewer wake-ups. Any size works, so a failure is ignored.
    ::fcntl(from_.get(), F_SETPIPE_SZ, static_cast<int>(block_size));
  }

  /// Negative once the pipe has ended, which makes poll() skip it.
  [[nodiscard]] int descriptor() const { return from_.get(); }

  void copy_block(std::span<char> block) {
    const ssize_t got = ::read(from_.get(), block.data(), block.size());
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (got < 0) throw os::IoError("read the input", name_, errno);
    try {
      if (got > 0) return to_.write({block.data(), static_cast<std::size_t>(got)});
      from_.reset();
      to_.close();
    } catch (const os::IoError&) {
      os::rethrow_scratch_error();
    }
  }

 private:
  std::string name_;
  os::Descriptor from_;
  os::File to_;
};

void copy_side_by_side(std::vector<Copy>& copies, os::Interrupts& interrupts) {
  std::string block(block_size, '\0');
  std::vector<pollfd> watched(copies.size() + 1,
                              {.fd = interrupts.descriptor(), .events = POLLIN, .revents = 0});
  while (std::ranges::any_of(copies, [](const Copy& copy) { return copy.descriptor() >= 0; })) {
    for (std::size_t i = 0; i < copies.size(); ++i) watched[i].fd = copies[i].descriptor();
    if (os::uninterrupted([&] { return ::poll(watched.data(), watched.size(), -1); }) < 0)
      throw os::IoError("wait for", "the input", errno);
    if (watched.back().revents != 0) interrupts.check();
    for (std::size_t i = 0; i < copies.size(); ++i) {
      if (watched[i].revents != 0) copies[i].copy_block(block);
    }
  }
  // Ctrl-C also ends the writer, and what it has written so far is not the whole input.
  interrupts.check();
}

/// If stdin is at the start of `file`, makes `path` a link to it in place of a copy, and consumes stdin.
bool link_instead(const std::optional<std::string>& file, const std::string& path) {
  struct stat status{};
  // A file of /proc has bytes but no size.
  if (!file || ::fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
      file->starts_with("/sys/") || ::access(file->c_str(), R_OK) != 0 ||
      ::lseek(STDIN_FILENO, 0, SEEK_CUR) != 0 || ::symlink(file->c_str(), path.c_str()) != 0) {
    return false;
  }
  ::lseek(STDIN_FILENO, 0, SEEK_END);
  return true;
}

}  // namespace

PipedInputs::PipedInputs(const std::vector<std::string>& inputs) {
  for (const std::string& list : inputs) {
    std::vector<std::string_view> items = storage::split_path_list(list);
    const auto is_pipe = [](std::string_view item) { return pipe_named(item) || descriptor_named(item); };
    // A list with no pipe stays whole, since it may be one file's name.
    if (os::exists(list) || std::ranges::none_of(items, is_pipe)) items = {list};
    for (const std::string_view item : items) add(item);
  }
}

std::optional<PipedInputs::Pipe> PipedInputs::pipe_named(std::string_view word) {
  const std::optional<int> inherited = word == "-" ? STDIN_FILENO : descriptor_named(word);
  struct stat status{};
  if (inherited) {
    if (::fstat(*inherited, &status) != 0 || (word != "-" && path_of(*inherited))) return std::nullopt;
  } else if (word.empty() || !storage::is_local(storage::parse_uri(word)) ||
             ::stat(std::string(storage::parse_uri(word).path).c_str(), &status) != 0 ||
             !S_ISFIFO(status.st_mode)) {
    return std::nullopt;
  }
  return Pipe{
      .word = std::string(word), .inherited = inherited, .device = status.st_dev, .inode = status.st_ino};
}

void PipedInputs::add(std::string_view word) {
  inputs_.emplace_back(word);
  std::optional<Pipe> pipe = pipe_named(word);
  if (!pipe && descriptor_named(word)) inputs_.back().insert(0, "file://");
  if (!pipe) return;
  for (const Pipe& earlier : pipes_) {
    if (earlier.device != pipe->device || earlier.inode != pipe->inode) continue;
    throw os::BadSettings(fmt::format("the input {} is named twice{}, but can be read only once",
                                      os::printable(earlier.word),
                                      earlier.word == word ? "" : ", also as " + os::printable(word)));
  }
  if (word == "-") stdin_file_ = path_of(STDIN_FILENO);
  pipe->place = inputs_.size() - 1;
  pipes_.push_back(std::move(*pipe));
}

std::vector<std::string> PipedInputs::save(const Saving& saving, os::Interrupts& interrupts) && {
  std::vector<Copy> copies;
  for (const Pipe& pipe : pipes_) {
    const std::string folder = fmt::format("{}/input-{}", saving.folder, pipe.place);
    os::make_folder(folder);
    const std::string& path = inputs_[pipe.place] = folder + "/" + saved_name(pipe.word, pipe.inherited);
    if (pipe.word != "-" || !link_instead(stdin_file_, path))
      copies.emplace_back(pipe.word, pipe.inherited, path);
  }
  copy_side_by_side(copies, interrupts);
  for (const Pipe& pipe : pipes_) {
    std::string& path = inputs_[pipe.place];
    path = saving.share(saving.adds_suffixes ? with_codec_suffix(path) : path);
  }
  return std::move(inputs_);
}

}  // namespace faro::cli
