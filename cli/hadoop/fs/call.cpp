#include "cli/hadoop/fs/call.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iterator>

#include "cli/record_printer.hpp"
#include "conf/secrets.hpp"
#include "storage/checked_file.hpp"

namespace faro::cli::fs_shell {
namespace {

constexpr std::size_t buffer_size = std::size_t{128} << 10;

/// Stdout itself failed, so no further path is worth trying.
class LostOutput : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace

void FileOutput::write(std::string_view bytes) {
  try {
    standard_output().write(bytes);
  } catch (const os::IoError& error) {
    const bool is_closed = error.code() == std::errc::broken_pipe;
    throw Failure("Unable to write to output stream." + (is_closed ? "" : "\n  " + error.code().message()));
  }
}

Call::Call(std::string verb, std::vector<std::string> words, const conf::Settings& all_settings)
    : settings(all_settings),
      options(storage::storage_options(settings)),
      paths(options, verb == "mkdir"),
      arguments(std::move(words)),
      verb_(std::move(verb)) {}

void Call::print(std::string_view text) {
  unprinted_ += text;
  if (unprinted_.size() >= buffer_size) flush();
}

void Call::flush() {
  const std::string text = std::exchange(unprinted_, {});
  try {
    if (has_reader_ && !text.empty()) standard_output().write(text);
  } catch (const os::IoError& error) {
    if (error.code() != std::errc::broken_pipe) throw LostOutput(error.what());
    has_reader_ = false;
  }
}

void Call::warn(std::string_view message) {
  flush();
  static_cast<void>(
      std::fputs(fmt::format("{}: {}\n", verb_, conf::without_secrets(message)).c_str(), stderr));
}

void Call::attempt(std::string_view shown, const std::function<void()>& action) {
  const std::string place = fs_shell::quoted(shown) + ": ";
  try {
    return action();
  } catch (const WrongUsage&) {
    throw;
  } catch (const Failure& failure) {
    warn(failure.what());
  } catch (const std::filesystem::filesystem_error& error) {
    warn(place + error.code().message());
  } catch (const os::IoError& error) {
    // The second line tells the source of a copy from its target.
    warn(fmt::format("{}{}\n  {}", place, error.code().message(), error.what()));
  } catch (const os::Error& error) {
    warn(place + error.what());
  }
  exit_code = 1;
}

std::vector<Item> Call::items(const Expansion& expand) {
  std::vector<Item> all;
  for (const std::string& word : arguments.operands) {
    attempt(word, [&] {
      std::vector<Item> found = expand ? expand(word) : paths.matches(word);
      if (found.empty()) fail(word, no_such_file);
      std::ranges::move(found, std::back_inserter(all));
    });
  }
  return all;
}

void Call::for_each(const std::vector<Item>& items, const Action& action) {
  for (const Item& item : items) {
    attempt(item.shown, [&] {
      if (!item.exists()) fail(item.shown, no_such_file);
      action(item);
    });
  }
}

void Call::walk(const Item& item, const Action& action) {
  action(item);
  if (!item.is_folder()) return;
  for (const Item& child : item.children())
    attempt(child.shown, [&] { child.is_link() ? action(child) : walk(child, action); });
}

std::unique_ptr<RandomAccessSource> Call::open(const Item& item) const {
  if (item.is_folder()) fail(item.shown, is_a_folder);
  auto file = std::make_unique<os::File>(os::File::open(item.disk_path()));
  if (!item.is_local() || !options.checks_crc_files || arguments.has("ignoreCrc")) return file;
  return storage::checked_by_crc_file(std::move(file), item.path);
}

void Call::pour(const Item& item, ByteSink& out) const {
  const mode_t mode = item.status().st_mode;
  if (S_ISREG(mode) || S_ISDIR(mode)) {
    pour_from(*open(item), 0, out);
  } else {
    os::File stream = os::File::open(item.disk_path());
    fs_shell::pour(stream, out);
  }
}

void pour(os::ByteSource& source, ByteSink& out) {
  std::vector<char> buffer(buffer_size);
  while (const std::size_t size = source.read(buffer)) out.write({buffer.data(), size});
}

std::uint64_t pour_from(const RandomAccessSource& file, std::uint64_t offset, ByteSink& out) {
  std::vector<char> buffer(buffer_size);
  while (const std::size_t size = file.read_at(offset, buffer)) {
    out.write({buffer.data(), size});
    offset += size;
  }
  return offset;
}

os::File standard_input() {
  const int copy = ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) throw os::IoError("read", "stdin", errno);
  return {os::Descriptor(copy), "stdin"};
}

}  // namespace faro::cli::fs_shell
