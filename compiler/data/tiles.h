// Reads one layer of tiles from a level editor's file: Tiled's XML or JSON, LDtk's JSON, or CSV.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compiler/data/text.h"

namespace gai::data {

struct Tiles {
  int32_t width = 0;
  int32_t height = 0;
  std::vector<int32_t> ids;  // row by row
};

struct TileRequest {
  Span call;                  // in the script
  std::optional<Text> layer;  // as the script names them
  std::optional<Text> level;
  // Opens a file by its path from the first one's folder, or reports at `path` why it cannot.
  std::function<std::optional<File>(const Text& path)> open_beside;
};

// The content tells the format. Nothing after an error.
std::optional<Tiles> read_tiles(const File& file, const TileRequest& request);

}  // namespace gai::data
