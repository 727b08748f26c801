// Reads a map in the Moving AI format: `type`, `height` and `width` lines, a `map` line, and the rows.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "compiler/check/program.h"

namespace gai::check {

struct MapError {
  size_t line = 0;  // from 1
  std::string message;
};

// Ground, and swamp.
inline constexpr std::string_view kUsualOpenTiles = ".GS";

// Takes any bytes. `open` holds the letters of the tiles that can be entered.
std::variant<TileMap, MapError> read_tile_map(std::string_view bytes,
                                              std::string_view open = kUsualOpenTiles);

}  // namespace gai::check
