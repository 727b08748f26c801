// The peer of std.walking: DetourCrowd, on a mesh that Recast builds from the same tiles.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gai/gai.hpp"

namespace gai::bench {

struct Journey {
  gai_vec2 start;
  gai_vec2 target;
};

struct TileMap {
  int side;
  std::function<bool(int x, int y)> is_wall;
};

class Crowd {
 public:
  virtual ~Crowd() = default;

  // The first one also gives the orders.
  virtual void step() = 0;
  virtual std::vector<gai_vec2> positions() = 0;
};

// Null if the build did not find Recast.
std::unique_ptr<Crowd> make_detour_crowd(const TileMap& map, const std::vector<Journey>& journeys);

}  // namespace gai::bench
