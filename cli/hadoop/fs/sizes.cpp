#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cli/hadoop/fs/size_text.hpp"
#include "cli/hadoop/fs/totals.hpp"
#include "cli/hadoop/fs/verbs.hpp"
#include "conf/text.hpp"

namespace faro::cli::fs_shell {
namespace {

/// One field of a line of -count.
struct Column {
  std::string title;
  std::size_t width;
  std::string value;
};

std::vector<std::string> storage_types(std::string list) {
  std::ranges::transform(list, list.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  const std::vector<std::string_view> all = conf::split("SSD DISK ARCHIVE PROVIDED NVDIMM", " ");
  const std::vector<std::string_view> types = list.empty() || list == "ALL" ? all : conf::split(list, ",");
  for (const std::string_view type : types) {
    if (std::ranges::count(all, type) == 0)
      throw WrongUsage("There is no storage type " + os::printable(type));
  }
  return {types.begin(), types.end()};
}

/// Nothing here has a quota, a snapshot or erasure coding, so those columns are as on an HDFS that has none.
std::vector<Column> columns_of(const Arguments& arguments, const Totals& totals, bool is_root) {
  const auto number = [&](std::uint64_t value) { return size_text(value, arguments.has("h")); };
  const bool has_quotas = arguments.has("q") || arguments.has("u");
  const std::optional<std::string> types = has_quotas ? arguments.value("t") : std::nullopt;
  std::vector<Column> columns;
  if (types) {
    for (const std::string& type : storage_types(*types))
      columns.insert(columns.end(), {{type + "_QUOTA", 14, "none"}, {"REM_" + type + "_QUOTA", 18, "inf"}});
  } else if (has_quotas) {
    constexpr std::uint64_t root_quota = std::numeric_limits<std::int64_t>::max();
    columns = {{"QUOTA", 12, is_root ? number(root_quota) : "none"},
               {"REM_QUOTA", 15, is_root ? number(root_quota - totals.folders - totals.files) : "inf"},
               {"SPACE_QUOTA", 15, "none"},
               {"REM_SPACE_QUOTA", 15, "inf"}};
  }
  if (!types && !arguments.has("u")) {
    columns.insert(columns.end(), {{"DIR_COUNT", 12, number(totals.folders)},
                                   {"FILE_COUNT", 12, number(totals.files)},
                                   {"CONTENT_SIZE", 18, number(totals.bytes)}});
  }
  if (arguments.has("e"))
    columns.push_back({"ERASURECODING_POLICY", 20, totals.folders > 0 ? "EC:" : "Replicated"});
  if (arguments.has("s")) {
    columns.insert(columns.end(), {{"SNAPSHOT_LENGTH", 18, "0"},
                                   {"SNAPSHOT_FILE_COUNT", 24, "0"},
                                   {"SNAPSHOT_DIR_COUNT", 24, "0"},
                                   {"SNAPSHOT_SPACE_CONSUMED", 28, "0"}});
  }
  return columns;
}

std::string line_of(const std::vector<Column>& columns, std::string Column::* field, std::string_view last) {
  std::string line;
  for (const Column& column : columns) line += fmt::format("{:>{}} ", column.*field, column.width);
  return fmt::format("{}{}\n", line, last);
}

}  // namespace

void disk_usage(Call& call) {
  Arguments& arguments = call.arguments;
  arguments.parse({.fewest = 0, .switches = "s h v x"});
  if (arguments.operands.empty()) arguments.operands = {"."};
  using Row = std::array<std::string, 3>;
  std::vector<Row> rows;
  const auto add = [&](const Item& item) {
    const std::string size = size_text(totals_of(item).bytes, arguments.has("h"));
    rows.push_back({size, size, item.shown});
  };
  call.for_each(call.items(), [&](const Item& item) {
    arguments.has("s") || !item.is_folder() ? add(item) : call.for_each(item.children(), add);
  });
  if (arguments.has("v") && !rows.empty())
    rows.insert(rows.begin(), Row{"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"});
  std::size_t first_width = 0;
  std::size_t second_width = 0;
  for (const Row& row : rows) {
    first_width = std::max(first_width, row[0].size());
    second_width = std::max(second_width, row[1].size());
  }
  for (const Row& row : rows)
    call.print(fmt::format("{:{}}  {:{}}  {}\n", row[0], first_width, row[1], second_width, row[2]));
}

void count(Call& call) {
  Arguments& arguments = call.arguments;
  arguments.parse({.switches = "q h v u x e s", .with_values = "t"});
  if (arguments.has("x") && (arguments.has("q") || arguments.has("u")))
    call.print("q or u option is given, the -x option is ignored.\n");
  if (arguments.has("v")) call.print(line_of(columns_of(arguments, {}, false), &Column::title, "PATHNAME"));
  call.for_each(call.items(), [&](const Item& item) {
    const bool is_root = item.path == "/" && !item.is_local();
    call.print(line_of(columns_of(arguments, totals_of(item), is_root), &Column::value, item.shown));
  });
}

}  // namespace faro::cli::fs_shell
