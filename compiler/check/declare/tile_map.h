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

// Takes any bytes.
std::variant<TileMap, MapError> read_tile_map(std::string_view bytes);

}  // namespace gai::check
