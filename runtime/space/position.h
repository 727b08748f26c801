// The position type of the spatial index and of graphs, and the distance between two positions, computed to
// the bit as scripts compute it.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace gai::runtime {

// In the plane the third coordinate is 0, which changes no bit of a distance.
using Position = std::array<float, 3>;

// Coordinates of items 0 to count - 1. `z` is null in the plane.
struct PointColumns {
  const float* x = nullptr;
  const float* y = nullptr;
  const float* z = nullptr;
  size_t count = 0;
  size_t stride = 1;  // in floats, from one item to the next

  [[nodiscard]] Position at(size_t item) const {
    return {x[item * stride], y[item * stride], z != nullptr ? z[item * stride] : 0};
  }
};

inline PointColumns columns_of(std::span<const Position> positions) {
  if (positions.empty()) return {};
  const float* first = positions.front().data();
  return {first, first + 1, first + 2, positions.size(), sizeof(Position) / sizeof(float)};
}

inline float distance_between(const Position& p, const Position& q) {
  const float dx = p[0] - q[0];
  const float dy = p[1] - q[1];
  const float dz = p[2] - q[2];
  return std::sqrt(dx * dx + dy * dy + dz * dz);
}

}  // namespace gai::runtime
