#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

#include "conf/settings_file.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"

namespace faro::conf {
namespace {

class YamlReader {
 public:
  explicit YamlReader(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] std::string place(const YAML::Mark& mark) const {
    return fmt::format("{}, line {}", path_, mark.line + 1);
  }

  void read_map(const YAML::Node& map, const std::string& prefix, int depth) {
    if (!map.IsMap()) refuse(map, "expected lines such as `key: value`, with a space after the colon");
    if (depth > settings_depth_limit)
      refuse(map, fmt::format("keys nest over {} deep", settings_depth_limit));
    for (const auto& pair : map) {
      const auto name = scalar(pair.first);
      const auto key = prefix + name;
      count(pair.first, key.size());
      if (pair.second.IsMap()) {
        read_map(pair.second, name == "<<" ? prefix : key + ".", depth + 1);
      } else if (!pair.second.IsNull()) {
        entries_.push_back({.key = key, .value = value_of(pair.second), .source = place(pair.first.Mark())});
      }
    }
  }

  std::vector<Entry> entries() && { return std::move(entries_); }

 private:
  [[noreturn]] void refuse(const YAML::Node& node, std::string_view cause) const {
    throw os::BadSettings(fmt::format("{}: {}", place(node.Mark()), cause));
  }

  /// Anchors let a small file repeat itself without end.
  void count(const YAML::Node& node, std::size_t bytes) {
    size_ += bytes + 16;
    if (size_ > settings_file_limit) {
      refuse(node, fmt::format("the settings grow past {} MB", settings_file_limit >> 20));
    }
  }

  std::string scalar(const YAML::Node& node) {
    if (!node.IsScalar()) refuse(node, "expected a plain value");
    count(node, node.Scalar().size());
    return node.Scalar();
  }

  std::string value_of(const YAML::Node& node) {
    if (!node.IsSequence()) return scalar(node);
    std::vector<std::string> items;
    for (const auto& item : node) items.push_back(scalar(item));
    return joined(items, ",");
  }

  std::string path_;
  std::vector<Entry> entries_;
  std::size_t size_ = 0;
};

struct IgnoredEvents final : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(Mark /*mark*/, Anchor /*anchor*/) override {}
  void OnAlias(Mark /*mark*/, Anchor /*anchor*/) override {}
  void OnScalar(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Text /*value*/) override {}
  void OnSequenceStart(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark /*mark*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnMapEnd() override {}
};

/// At a stray comma, yaml-cpp finds empty documents without end, and LoadAll() would keep them all.
void require_end(const std::string& text, const std::string& path) {
  constexpr int most_documents = 100;
  std::istringstream stream{text};
  YAML::Parser parser{stream};
  IgnoredEvents events;
  for (int count = 0; count <= most_documents; ++count) {
    if (!parser.HandleNextDocument(events)) return;
  }
  throw os::BadSettings(
      fmt::format("{}: bad YAML: a stray comma, or over {} documents", path, most_documents));
}

}  // namespace

std::vector<Entry> parse_yaml(const std::string& bytes, const std::string& path) {
  // yaml-cpp takes a lone CR for text.
  auto text = bytes;
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  YamlReader reader{path};
  try {
    require_end(text, path);
    for (const auto& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) reader.read_map(document, "", 0);
    }
  } catch (const YAML::Exception& error) {
    throw os::BadSettings(
        fmt::format("{}: bad YAML: {}", reader.place(error.mark), os::printable(error.msg)));
  }
  return std::move(reader).entries();
}

}  // namespace faro::conf
