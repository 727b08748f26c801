// The geometry of a grid or a map: which tiles are a step apart, which tile is under a point, and which tiles
// a line meets. Tile y * width + x is the unit square whose centre is (x, y).
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/graph/cost.h"

namespace gai::runtime {

inline constexpr int32_t kNoNode = -1;

// The arcs at one node: their other ends, and what each costs.
struct Arcs {
  std::span<const int32_t> targets;
  const RouteCost* costs = nullptr;
};

// Room for the arcs of one tile, which are computed and not stored.
struct TileSteps {
  std::array<int32_t, 8> targets;
  std::array<RouteCost, 8> costs;
};

struct Lattice {
  // The tile at coordinates that may be one beyond the border. It is kNoNode there, unless the lattice wraps.
  [[nodiscard]] int32_t tile_at(int32_t x, int32_t y) const;
  // The steps to neighbouring tiles, in ascending order. They lie in `room`.
  Arcs steps_from(int32_t x, int32_t y, TileSteps& room) const;

  // A point on the line between two tiles belongs to the higher one. Gives kNoNode outside the lattice.
  [[nodiscard]] int32_t tile_under(const Position& point) const;
  // Whether the line between two points meets no tile whose byte in `blocked` is set. A line through a corner
  // meets all four tiles there. Lines do not wrap, and nothing is blocked outside the lattice. The number of
  // tiles that were tested is added to `effort`.
  [[nodiscard]] bool sees(Position p, Position q, std::span<const uint8_t> blocked, int64_t& effort) const;

  int32_t width = 0;
  int32_t height = 0;
  bool diagonal = false;
  bool wrap = false;
};

}  // namespace gai::runtime
