#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <pugixml.hpp>

#include "conf/settings_file.hpp"
#include "conf/text.hpp"
#include "os/error.hpp"
#include "os/file.hpp"

namespace faro::conf {
namespace {

/// Turns offsets into places such as "core-site.xml, line 3". Offsets must not go back.
class Places {
 public:
  Places(std::string path, std::string_view bytes, bool counts_lines)
      : path_(std::move(path)), bytes_(bytes), counts_lines_(counts_lines) {}

  [[nodiscard]] const std::string& path() const { return path_; }

  std::string at(std::ptrdiff_t offset) {
    if (!counts_lines_) return path_;
    const auto end = std::clamp(static_cast<std::size_t>(offset), counted_, bytes_.size());
    line_ += std::ranges::count(bytes_.substr(counted_, end - counted_), '\n');
    counted_ = end;
    return fmt::format("{}, line {}", path_, line_);
  }

 private:
  std::string path_;
  std::string_view bytes_;
  bool counts_lines_;
  std::size_t counted_ = 0;
  std::ptrdiff_t line_ = 1;
};

std::string local_name(pugi::xml_node element) {
  const std::string_view name = element.name();
  return lowered(name.substr(name.find(':') + 1));
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child) == name; });
}

/// A field of a property, which is a child element or an attribute. Comments and CDATA may cut up its text.
std::string field(pugi::xml_node property, const char* name) {
  const auto element = child_named(property, name);
  if (!element) return property.attribute(name).value();
  std::string text;
  for (const auto piece : element.children()) text += piece.value();
  return text;
}

class SiteReader {
 public:
  void read(const std::string& bytes, const std::string& path, int depth) {
    pugi::xml_document document;
    const auto result =
        document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata);
    // The parser's offsets are into UTF-8.
    Places places{path, bytes, result.encoding == pugi::encoding_utf8};
    if (!result) {
      throw os::BadSettings(fmt::format("{}: bad XML: {}", places.at(result.offset), result.description()));
    }
    const auto root = document.document_element();
    if (depth == 0 && local_name(root) != "configuration") {
      throw os::BadSettings(fmt::format("{}: the top element must be <configuration>, not <{}>",
                                        places.at(root.offset_debug()), os::printable(root.name())));
    }
    read_children(document, places, depth);
  }

  std::vector<Entry> entries() && { return std::move(entries_); }

 private:
  void read_children(pugi::xml_node parent, Places& places, int depth) {
    if (depth > settings_depth_limit) {
      throw os::BadSettings(fmt::format("{}: includes nest more than {} deep. Does a file include itself?",
                                        places.path(), settings_depth_limit));
    }
    for (const auto element : parent.children()) {
      const auto name = local_name(element);
      if (name == "property") read_property(element, places);
      if (name == "include") include(element, places, depth + 1);
      if (name == "configuration")
        read_children(element, places, parent == parent.root() ? depth : depth + 1);
    }
  }

  void read_property(pugi::xml_node property, Places& places) {
    Entry entry{.key = field(property, "name"),
                .value = field(property, "value"),
                .source = places.at(property.offset_debug()),
                .is_final = lowered(trimmed(field(property, "final"))) == "true"};
    // To Hadoop, an empty value is no value.
    if (!entry.value.empty()) entries_.push_back(std::move(entry));
  }

  void include(pugi::xml_node element, Places& places, int depth) {
    const auto place = places.at(element.offset_debug());
    std::string path = element.attribute("href").value();
    if (path.starts_with("file:")) path.erase(0, path.starts_with("file://") ? 7 : 5);
    if (!path.starts_with('/')) path.insert(0, places.path(), 0, places.path().rfind('/') + 1);

    if (::access(path.c_str(), F_OK) != 0) {
      const auto fallback = child_named(element, "fallback");
      if (!fallback) throw os::BadSettings(fmt::format("{}: the included file {} is missing", place, path));
      read_children(fallback, places, depth);
      return;
    }
    const auto bytes = os::read_file(path, settings_file_limit);
    // Opening a file costs about as much as reading a page, so small files count as one.
    included_ += std::max<std::size_t>(bytes.size(), 4096);
    if (included_ > settings_file_limit) {
      throw os::BadSettings(
          fmt::format("{}: the included files hold more than {} MB", place, settings_file_limit >> 20));
    }
    read(bytes, path, depth);
  }

  std::vector<Entry> entries_;
  std::size_t included_ = 0;
};

}  // namespace

std::vector<Entry> parse_site_xml(const std::string& bytes, const std::string& path) {
  SiteReader reader;
  reader.read(bytes, path, 0);
  return std::move(reader).entries();
}

}  // namespace faro::conf
