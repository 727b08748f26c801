// The position type of the spatial index and of graphs, and the distance between two positions, computed to
// the bit as scripts compute it.
#pragma once

#include <array>
#include <cmath>

namespace gai::runtime {

// In the plane the third coordinate is 0, which changes no bit of a distance.
using Position = std::array<float, 3>;

inline float distance_between(const Position& p, const Position& q) {
  const float dx = p[0] - q[0];
  const float dy = p[1] - q[1];
  const float dz = p[2] - q[2];
  return std::sqrt(dx * dx + dy * dy + dz * dz);
}

}  // namespace gai::runtime
