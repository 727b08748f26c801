#include "compiler/check/declare/tile_map.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "compiler/check/limits.h"
#include "compiler/data/text.h"
#include "compiler/source/sources.h"
#include "compiler/source/unicode.h"

namespace gai::check {
namespace {

constexpr std::string_view kBlanks = " \t";

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(kBlanks);
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

// A map is plain ASCII. The usual causes of anything else are hard to see in an editor.
std::optional<std::string> stray_character(std::string_view line) {
  const auto is_stray = [](char letter) { return letter != '\t' && (letter < ' ' || letter > '~'); };
  const auto at = static_cast<size_t>(std::ranges::find_if(line, is_stray) - line.begin());
  if (at == line.size()) return std::nullopt;
  const std::string column = "column " + std::to_string(at + 1);
  const source::Character character = source::decode_utf8(line.substr(at));
  if (!character.valid)
    return column + " is not ASCII; the file was probably saved as Latin-1 or Windows-1252";
  if (character.code == 0)
    return column + " is a NUL byte; the file is not text, or is UTF-16 without a byte order mark";
  const std::string_view name = source::name_of_invisible(character.code);
  const std::string shown =
      name.empty() ? "`" + std::string(line.substr(at, character.size)) + "`" : std::string(name);
  return column + " is " + shown + ", but a map is plain ASCII";
}

class MapReader {
 public:
  MapReader(std::string_view text, std::string_view open) : rest_(text), open_(open) {}

  std::variant<TileMap, MapError> read() {
    for (MapReader lines = *this; const auto line = lines.next_whole_line();) {
      if (const auto stray = stray_character(*line)) return MapError{lines.line_number_, *stray};
    }
    std::optional<std::string> problem = read_header();
    if (!problem) problem = read_rows();
    if (problem) return MapError{line_number_, *problem};
    return std::move(map_);
  }

 private:
  std::optional<std::string_view> next_whole_line() {
    ++line_number_;
    if (rest_.empty()) return std::nullopt;
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line;
  }

  std::optional<std::string_view> next_line() {
    const auto line = next_whole_line();
    return line ? std::optional(trimmed(*line)) : std::nullopt;
  }

  std::optional<std::string> read_header() {
    for (auto line = next_line(); line != "map"; line = next_line()) {
      if (!line) return "the file ends before the line `map`";
      const std::string_view key = line->substr(0, line->find_first_of(kBlanks));
      if (key == "type" && data::folded(line->substr(key.size())) != "octile")
        return "the map's type is " + data::shown(trimmed(line->substr(key.size()))) +
               ", but only `octile` is a square grid";
      if (key.empty() || key == "type") continue;
      if (key != "height" && key != "width") return "expected `type`, `height`, `width` or `map`";
      const std::string_view digits = trimmed(line->substr(key.size()));
      int32_t& size = key == "height" ? map_.height : map_.width;
      const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
      if (error != std::errc() || end != digits.data() + digits.size() || size < 1) {
        return "the " + std::string(key) + " must be a whole number from 1 to " + std::to_string(kMaxNodes);
      }
    }
    if (map_.width == 0 || map_.height == 0) return "`height` and `width` must come before `map`";
    if (int64_t{map_.width} * map_.height > kMaxNodes)
      return "a map may have at most " + std::to_string(kMaxNodes) + " tiles";
    return std::nullopt;
  }

  std::optional<std::string> read_rows() {
    const std::string height = std::to_string(map_.height);
    for (int32_t y = 0; y < map_.height; ++y) {
      const auto row = next_line();
      if (!row) return "the map ends after " + std::to_string(y) + " of its " + height + " rows";
      for (const char tile : *row) {
        if (tile == '\t') return "a tile cannot be a tab";
        map_.open += static_cast<char>(open_.find(tile) != std::string_view::npos);
      }
      if (row->size() != static_cast<size_t>(map_.width)) {
        return "this row is " + std::to_string(row->size()) + " wide, but the width is " +
               std::to_string(map_.width);
      }
    }
    while (const auto line = next_line()) {
      if (!line->empty()) return "this row is past the height of " + height;
    }
    return std::nullopt;
  }

  std::string_view rest_;
  std::string_view open_;
  size_t line_number_ = 0;
  TileMap map_;
};

}  // namespace

std::variant<TileMap, MapError> read_tile_map(std::string_view bytes, std::string_view open) {
  const std::string text = source::normalize_text(bytes);
  return MapReader(text, open).read();
}

}  // namespace gai::check
