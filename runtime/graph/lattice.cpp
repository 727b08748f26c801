#include "runtime/graph/lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gai::runtime {
namespace {

// Coordinates in which tile (x, y) reaches from x to x + 1, and from y to y + 1.
using TilePoint = std::array<double, 2>;

TilePoint tile_point(const Position& point) { return {double{point[0]} + 0.5, double{point[1]} + 0.5}; }

// Moves `end` along the line towards `other` until it is at most one tile outside a lattice of this size.
// Returns false if the line does not come so close.
bool clip_to_lattice(TilePoint& end, const TilePoint& other, const TilePoint& size) {
  for (const size_t axis : {size_t{0}, size_t{1}}) {
    const double inside = std::clamp(end[axis], -1.0, size[axis] + 1);
    if (inside == end[axis]) continue;
    if (end[axis] < inside ? other[axis] < inside : other[axis] > inside) return false;
    const double slope = (end[1 - axis] - other[1 - axis]) / (end[axis] - other[axis]);
    end[1 - axis] = other[1 - axis] + (slope * (inside - other[axis]));
    end[axis] = inside;
  }
  return end[0] >= -2 && end[0] <= size[0] + 2;
}

int32_t tile_coordinate(double coordinate) { return static_cast<int32_t>(std::floor(coordinate)); }

// Visits the tiles from `from` to `to`, which is not further left, while `is_clear(x, y)` holds.
template <typename IsClear>
bool follow_line(const TilePoint& from, const TilePoint& to, IsClear is_clear) {
  int32_t x = tile_coordinate(from[0]);
  int32_t y = tile_coordinate(from[1]);
  const int32_t last_x = tile_coordinate(to[0]);
  const int32_t last_y = tile_coordinate(to[1]);
  const int32_t dy = last_y > y ? 1 : -1;
  while (is_clear(x, y)) {
    if (x >= last_x && y == last_y) return true;
    // How far along the line the next column and the next row begin, both times the same factor.
    const double column = x >= last_x ? INFINITY : (x + 1 - from[0]) * std::abs(to[1] - from[1]);
    const double row = y == last_y ? INFINITY : std::abs(std::max(y, y + dy) - from[1]) * (to[0] - from[0]);
    if (column == row && !(is_clear(x + 1, y) && is_clear(x, y + dy))) return false;
    if (column <= row) ++x;
    if (row <= column) y += dy;
  }
  return false;
}

}  // namespace

int32_t Lattice::tile_at(int32_t x, int32_t y) const {
  if (x >= 0 && x < width && y >= 0 && y < height) return (y * width) + x;
  return wrap ? ((y + height) % height * width) + ((x + width) % width) : kNoNode;
}

// On a narrow lattice that wraps, several steps lead to one tile, and the cheapest counts.
Arcs Lattice::steps_from(int32_t x, int32_t y, TileSteps& room) const {
  auto& [targets, costs] = room;
  const int32_t here = (y * width) + x;
  size_t count = 0;
  const auto insert = [&](int32_t tile, RouteCost cost) {
    size_t at = count;
    while (at > 0 && targets[at - 1] > tile) --at;
    if (at > 0 && targets[at - 1] == tile) {
      costs[at - 1] = std::min(costs[at - 1], cost);
      return;
    }
    for (size_t i = count++; i > at; --i) {
      targets[i] = targets[i - 1];
      costs[i] = costs[i - 1];
    }
    targets[at] = tile;
    costs[at] = cost;
  };
  for (int32_t dy = -1; dy <= 1; ++dy) {
    for (int32_t dx = -1; dx <= 1; ++dx) {
      const bool is_diagonal = dx != 0 && dy != 0;
      const int32_t tile = is_diagonal && !diagonal ? kNoNode : tile_at(x + dx, y + dy);
      if (tile != kNoNode && tile != here) insert(tile, is_diagonal ? kDiagonalCost : kUnitCost);
    }
  }
  return {{targets.data(), count}, costs.data()};
}

int32_t Lattice::tile_under(const Position& point) const {
  const auto [x, y] = tile_point(point);
  if (!(x >= 0 && x < width && y >= 0 && y < height)) return kNoNode;
  return (static_cast<int32_t>(y) * width) + static_cast<int32_t>(x);
}

bool Lattice::sees(Position p, Position q, std::span<const uint8_t> blocked, int64_t& effort) const {
  if (!std::isfinite(double{p[0]} + p[1] + q[0] + q[1])) return false;
  if (blocked.empty()) return true;
  if (q < p) std::swap(p, q);  // so that rounding is the same from both ends
  TilePoint from = tile_point(p);
  TilePoint to = tile_point(q);
  const TilePoint size{static_cast<double>(width), static_cast<double>(height)};
  if (!clip_to_lattice(from, to, size) || !clip_to_lattice(to, from, size)) return true;
  return follow_line(from, to, [&](int32_t x, int32_t y) {
    ++effort;
    return x < 0 || x >= width || y < 0 || y >= height || blocked[(y * width) + x] == 0;
  });
}

}  // namespace gai::runtime
