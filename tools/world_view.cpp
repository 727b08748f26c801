#include "tools/world_view.h"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "tools/terminal.h"

namespace gai::tools {
namespace {

constexpr size_t kRowsShown = 10;
constexpr size_t kWidestValue = 36;
constexpr size_t kWidestLine = 110;
constexpr size_t kGap = 2;

using TextColumn = std::vector<std::string>;  // its heading first
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

// Formats what `read` puts in a buffer for the type.
template <typename Read>
std::string read_as_text(World& world, const gai_type& type, gai_format format, Read read) {
  std::vector<uint64_t> buffer((type.size / sizeof(uint64_t)) + 1);
  world.check(read(buffer.data()));
  return world.format({&type, buffer.data()}, format);
}

std::string member_text(World& world, gai_cell cell, const gai_member_info& member, gai_format format) {
  return read_as_text(world, *member.type, format, [&](void* value) {
    return gai_get(world.get(), cell, member.handle, member.type->kind, value, member.type->size);
  });
}

NamedTexts global_texts(World& world, gai_format format) {
  NamedTexts texts;
  for (const gai_global_info& global : std::span(world.schema().globals, world.schema().global_count)) {
    if (global.role != GAI_ROLE_VAR) continue;
    texts.emplace_back(global.name, read_as_text(world, *global.type, format, [&](void* value) {
                         return gai_get_global(world.get(), global.handle, global.type->kind, value,
                                               global.type->size);
                       }));
  }
  return texts;
}

std::span<const gai_member_info> stored_members(const gai_cell_type_info& type) {
  const std::span members(type.members, type.member_count);
  const auto is_stored = [](const gai_member_info& member) {
    return member.role == GAI_ROLE_VAR || member.role == GAI_ROLE_RESULT;
  };
  return {members.begin(), std::ranges::find_if_not(members, is_stored)};
}

std::string seconds_text(int64_t microseconds) {
  std::string text = fmt::format("{}.{:06}", microseconds / 1'000'000, microseconds % 1'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

size_t text_width(const std::string& text) {
  return static_cast<size_t>(std::ranges::count_if(text, starts_character));
}

std::string shortened(std::string text, size_t width) {
  if (text_width(text) <= width) return text;
  size_t end = 0;
  for (size_t characters = 0; !starts_character(text[end]) || characters++ < width - 3;) ++end;
  return text.replace(end, std::string::npos, "...");
}

size_t column_width(const TextColumn& column) {
  size_t width = 0;
  for (const std::string& text : column) width = std::max(width, text_width(text));
  return width + kGap;
}

// Columns that do not fit go on in a further block, which repeats the first.
std::string laid_out(const std::vector<TextColumn>& columns) {
  std::string text;
  size_t next = 1;
  do {
    std::vector<const TextColumn*> block = {&columns.front()};
    for (size_t width = column_width(columns.front()); next < columns.size(); ++next) {
      width += column_width(columns[next]);
      if (width > kWidestLine && block.size() > 1) break;
      block.push_back(&columns[next]);
    }
    for (size_t row = 0; row < columns.front().size(); ++row) {
      std::string line;
      for (const TextColumn* column : block) {
        line += (*column)[row] + std::string(column_width(*column) - text_width((*column)[row]), ' ');
      }
      line.erase(line.find_last_not_of(' ') + 1);
      text += (row == 0 ? styled(line, TextStyle::Bold, Stream::Out) : line) + "\n";
    }
  } while (next < columns.size());
  return text;
}

}  // namespace

std::string type_table(World& world, const gai_cell_type_info& type, size_t most_rows) {
  const std::vector<gai_cell> cells = world.cells(type.handle);
  if (cells.empty()) return "";
  const std::span shown(cells.data(), std::min(cells.size(), most_rows));

  std::vector<TextColumn> columns = {{fmt::format("{} ({})", type.name, cells.size())}};
  for (const gai_cell cell : shown) columns.front().push_back(world.format(cell));
  for (const gai_member_info& member : stored_members(type)) {
    if (member.name[0] == '_' && std::string_view(member.location.file).starts_with("std.")) continue;
    TextColumn& column = columns.emplace_back(1, member.name);
    for (const gai_cell cell : shown) {
      column.push_back(shortened(member_text(world, cell, member, GAI_FORMAT_CODE), kWidestValue));
    }
  }
  std::string text = laid_out(columns);
  if (cells.size() > shown.size()) text += fmt::format("and {} more\n", cells.size() - shown.size());
  return text;
}

std::string clock_text(const World& world) {
  return fmt::format("After {} ({} s)", counted(static_cast<size_t>(world.iteration()), "iteration"),
                     seconds_text(world.time()));
}

std::string cell_text(World& world, gai_cell cell) {
  const gai_cell_type_info& type = *gai_cell_type_of(world.get(), cell);
  std::string members;
  for (const gai_member_info& member : stored_members(type))
    members += fmt::format("{} {}: {}", members.empty() ? "" : ",", member.name,
                           member_text(world, cell, member, GAI_FORMAT_CODE));
  const std::string name = world.format(cell);
  const bool is_named = name.find('#') == std::string::npos;
  return fmt::format("{}{} {{{} }}", is_named ? std::string(type.name) + " " : "", name, members);
}

std::string event_text(World& world, const gai_event& event) {
  std::string arguments;
  for (const gai_field& field : std::span(event.arguments.type->fields, event.arguments.type->field_count)) {
    const gai_value value{field.type, static_cast<const char*>(event.arguments.data) + field.offset};
    arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ", field.name,
                             world.format(value, GAI_FORMAT_CODE));
  }
  return fmt::format("iteration {}: {}({}){}", event.iteration, event.name, arguments,
                     world.exists(event.cell) ? " from " + world.format(event.cell) : "");
}

std::string world_table(World& world) {
  std::string text = clock_text(world) + "\n";
  const NamedTexts globals = global_texts(world, GAI_FORMAT_CODE);
  if (!globals.empty()) text += "\n";
  for (const auto& [name, value] : globals) text += shortened(name + " = " + value, kWidestLine) + "\n";
  for (const gai_cell_type_info& type :
       std::span(world.schema().cell_types, world.schema().cell_type_count)) {
    const std::string table = type_table(world, type, kRowsShown);
    if (!table.empty()) text += "\n" + table;
  }
  return text;
}

Json world_json(World& world) {
  Json globals = Json::object();
  for (const auto& [name, text] : global_texts(world, GAI_FORMAT_JSON)) globals[name] = verbatim(text);
  Json cells = Json::array();
  for (const gai_cell cell : world.cells()) {
    const gai_cell_type_info& type = *gai_cell_type_of(world.get(), cell);
    Json members = Json::object();
    for (const gai_member_info& member : stored_members(type))
      members[member.name] = verbatim(member_text(world, cell, member, GAI_FORMAT_JSON));
    cells.push_back(verbatim(
        json_text({{"name", world.format(cell)}, {"type", type.name}, {"members", std::move(members)}})));
  }
  return {{"iteration", world.iteration()},
          {"time", verbatim(seconds_text(world.time()))},
          {"globals", std::move(globals)},
          {"cells", std::move(cells)}};
}

}  // namespace gai::tools
