// Tells a level's format, and reads the plainest one: rows of numbers.
#include "compiler/data/tiles.h"

#include <algorithm>

#include "compiler/data/csv.h"
#include "compiler/data/layers.h"
#include "compiler/data/limits.h"

namespace gai::data {
namespace {

// LDtk and spreadsheets end rows with separators.
void drop_empty_end(Row& row) {
  while (row.back().text.empty()) row.pop_back();
}

// A row of empty cells among the others would move all those below it.
bool follows_directly(const File& file, const Row& above, const Row& row, char separator) {
  const size_t gap = std::min<size_t>(file.text.find('\n', above.back().span.end), row.front().span.begin);
  const size_t stray = file.text.substr(0, row.front().span.begin).find(separator, gap);
  if (stray == std::string_view::npos) return true;
  refuse_level(file, file.span(stray, stray), "a tile is a whole number, but this row is empty");
  return false;
}

std::optional<Tiles> read_csv_tiles(const File& file, const TileRequest& request) {
  if (has_no_use_for(file, request.layer, "layer") || has_no_use_for(file, request.level, "level"))
    return std::nullopt;
  const size_t first_separator = file.text.find_first_of(",;\t");
  const char separator = first_separator == std::string_view::npos ? ',' : file.text[first_separator];
  std::optional<std::vector<Row>> rows = read_rows(file, separator, 2 * kMaxTiles);
  if (!rows) return std::nullopt;
  if (rows->empty()) return refuse_level(file, file.span(0, 0), "it is empty");
  for (Row& row : *rows) drop_empty_end(row);

  const Row& top = rows->front();
  std::optional<Tiles> tiles = sized_tiles(file, {std::to_string(top.size()), span_of(top)},
                                           {std::to_string(rows->size()), span_of(top)});
  if (!tiles) return std::nullopt;
  for (const Row& row : *rows) {
    if (&row != &top && !follows_directly(file, *(&row - 1), row, separator)) return std::nullopt;
    if (!std::ranges::all_of(row, [&](const Text& id) { return add_tile(file, *tiles, id); }))
      return std::nullopt;
    if (row.size() == top.size()) continue;
    file.report(diag::RaggedRow, span_of(row),
                std::to_string(row.size()) + (row.size() == 1 ? " tile" : " tiles"), "the first", top.size());
    return std::nullopt;
  }
  return tiles;
}

}  // namespace

std::optional<Tiles> read_tiles(const File& file, const TileRequest& request) {
  const std::string_view text = trimmed(file.text);
  if (text.starts_with('<')) return read_tiled_xml(file, request);
  if (text.starts_with("type "))
    return refuse_level(file, file.span_of(text.substr(0, 4)),
                        "it is a Moving AI map, which `load_map` reads");
  if (text.find_first_of("{[/") != 0) return read_csv_tiles(file, request);

  const std::optional<Json> root = read_json(file, kMaxLevelValues);
  if (!root) return std::nullopt;
  if (root->find("levels") != nullptr || root->find("worlds") != nullptr ||
      root->find("layerInstances") != nullptr)
    return read_ldtk(file, *root, request);
  if (root->find("layers") != nullptr) return read_tiled_json(file, *root, request);
  return refuse_level(file, root->token.span,
                      "it is neither a map of Tiled nor a project of LDtk; `load_json` reads other JSON");
}

}  // namespace gai::data
