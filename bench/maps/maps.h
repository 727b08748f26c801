// The generated maps of the route benchmark.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gai::bench {

struct TileMap {
  std::string name;
  int32_t side;
  std::vector<uint8_t> factors;  // row by row; 0 is a wall
  bool has_terrain = false;      // whether some factor is above 1
};

std::vector<TileMap> generate_maps(int32_t side);

}  // namespace gai::bench
