#include "tools/repl/display.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "tools/repl/input.h"
#include "tools/world_view.h"

namespace gai::tools::repl {
namespace {

struct Bracketed {
  std::string_view head;  // up to the opening bracket, and with it
  std::vector<std::string_view> parts;
  std::string_view tail;
};

// Splits at the commas directly inside the first `[ ]` or `{ }` that is in nothing else.
Bracketed split_parts(std::string_view text) {
  Bracketed split;
  int depth = 0;
  size_t begin = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (byte == '[' || byte == '{' || byte == '(') {
      if (depth++ == 0 && byte != '(') split.head = text.substr(0, begin = at + 1);
    } else if (byte == ']' || byte == '}' || byte == ')') {
      if (--depth > 0 || split.head.empty()) continue;
      split.parts.push_back(trimmed(text.substr(begin, at - begin)));
      split.tail = text.substr(at);
      return split;
    } else if (byte == ',' && depth == 1 && !split.head.empty()) {
      split.parts.push_back(trimmed(text.substr(begin, at - begin)));
      begin = at + 1;
    }
  }
  return {};
}

class Folder {
 public:
  Folder(size_t width, size_t most_lines) : width_(width), most_lines_(most_lines) {}

  void add(std::string_view text, const std::string& indent, std::string_view end) {
    const Bracketed split =
        indent.size() + text.size() < width_ || indent.size() > width_ / 2 ? Bracketed{} : split_parts(text);
    if (split.parts.empty()) return lines.push_back(fmt::format("{}{}{}", indent, text, end));
    const bool fills =
        split.head.ends_with('[') &&
        std::ranges::all_of(split.parts, [&](std::string_view part) { return part.size() < width_ / 3; });
    lines.push_back(indent + std::string(split.head));
    for (size_t index = 0; index < split.parts.size(); ++index) {
      const std::string_view part = split.parts[index];
      if (fills && index > 0 && lines.back().size() + part.size() + 2 < width_) {
        lines.back() += fmt::format(" {},", part);
      } else if (lines.size() < most_lines_) {
        add(part, indent + "  ", ",");
      } else {
        lines.push_back(fmt::format("{}  ... and {} more", indent, split.parts.size() - index));
        break;
      }
    }
    lines.push_back(fmt::format("{}{}{}", indent, split.tail, end));
  }

  std::vector<std::string> lines;

 private:
  size_t width_;
  size_t most_lines_;
};

}  // namespace

std::string value_text(World& world, gai_value value) {
  if (value.type->kind == GAI_CELL) {
    gai_cell cell{};
    std::memcpy(&cell, value.data, sizeof(cell));
    if (world.exists(cell)) return cell_text(world, cell);
  }
  return world.format(value, GAI_FORMAT_CODE);
}

std::string folded(std::string_view text, size_t width, size_t most_lines) {
  Folder folder(width, most_lines);
  folder.add(text, "", "");
  std::string joined;
  for (const std::string& line : folder.lines) joined += (joined.empty() ? "" : "\n") + line;
  return joined;
}

}  // namespace gai::tools::repl
