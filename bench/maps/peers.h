// Route finders in plain C++, written to win: costs are 32-bit ints, the heap holds one word for each entry,
// nothing is cleared between searches, and the map has a border of walls so that nothing is checked against
// it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bench/maps/maps.h"

namespace gai::bench {

class RoutePeer {
 public:
  virtual ~RoutePeer() = default;
  // Puts all tiles of a cheapest route in `route`, and returns its cost. There must be one.
  virtual double find(int32_t from, int32_t to, std::vector<int32_t>& route) = 0;
};

// Jump point search, for maps without terrain. It has the two online improvements of Harabor and Grastien
// (2014): it scans 56 tiles at a time, and the turning points of diagonals never enter the heap.
std::unique_ptr<RoutePeer> make_jump_point_search(const TileMap& map);
std::unique_ptr<RoutePeer> make_a_star(const TileMap& map);

}  // namespace gai::bench
