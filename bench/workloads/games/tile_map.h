// A grid of tiles with diagonal steps, and the questions that games ask of it: sight, reach and routes.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/workloads/geometry.h"
#include "bench/workloads/workload.h"

namespace gai::bench::games {

// Tiles are numbered over a map with a border of walls, so every open tile has eight neighbours.
class TileMap {
 public:
  // A cost for each tile, row by row. 0 is a wall.
  TileMap(int width, const Column& costs);

  // Works out all routes now. It suits a small map that never changes.
  void tabulate_routes();
  bool is_fixed() const { return !next_tiles_.empty(); }

  // A place outside the map gives a wall.
  int tile_at(Vec place) const {
    const auto x = static_cast<int>(clamped(place.x + 1.5F, 0, static_cast<float>(stride_ - 1)));
    const auto y = static_cast<int>(clamped(place.y + 1.5F, 0, static_cast<float>(rows_ - 1)));
    return y * stride_ + x;
  }
  Vec position(int tile) const { return positions_[tile]; }
  int tile_count() const { return static_cast<int>(cost_.size()); }
  int stride() const { return stride_; }

  int cost(int tile) const { return cost_[tile]; }
  bool is_open(int tile) const { return cost_[tile] != 0; }
  bool is_open(Vec place) const { return is_open(tile_at(place)); }
  // False only if the eight tiles round it are open
  bool has_wall_beside(int tile) const { return wall_beside_[tile] != 0; }
  bool connected(int from, int to) const { return region_[from] != 0 && region_[from] == region_[to]; }
  // The tile under a place if that is open, and otherwise the nearest that is
  int tile_near(Vec place) const { return is_open(place) ? tile_at(place) : nearest_open(place); }

  // Whether the line between two places meets no wall
  bool sees(Vec from, Vec to) const;
  // Whether it meets no tile that costs more than `most`
  bool is_no_dearer(Vec from, Vec to, int most) const;

  // The tiles of a cheapest route with both its ends, or none. They are valid until the next search.
  const std::vector<int>& route(int from, int to);
  // Needs `tabulate_routes`.
  float route_cost(int from, int to) const;
  // The tiles within a cost, the nearest first. They are valid until the next search.
  const std::vector<int>& in_reach(int from, float cost);

  void block(int tile);
  void unblock(int tile);
  // How many tiles have been unblocked. No route gets shorter while this stays.
  int openings() const { return openings_; }

 private:
  // Costs of routes are in fixed point, so that equal ones tie.
  static constexpr uint32_t kStraight = 985;
  static constexpr uint32_t kDiagonal = 1393;

  struct Visit {
    uint32_t search;  // other searches' visits count as none
    uint32_t cost;
    int parent;
  };

  int nearest_open(Vec place) const;
  bool all_on_line(Vec from, Vec to, auto test) const;
  void search(int from, auto estimate, auto goes_on);
  void flood(int seed, uint16_t region);
  void note_wall(int tile);

  int stride_;
  int rows_;
  std::vector<uint8_t> cost_;
  std::vector<uint8_t> wall_beside_;
  std::vector<Vec> positions_;
  std::vector<uint16_t> region_;  // 0 for walls
  uint16_t region_count_ = 0;
  int openings_ = 0;

  std::vector<Visit> visits_;
  std::vector<uint64_t> queue_;
  std::vector<int> found_;
  uint32_t search_ = 0;

  // By target, and then by start
  std::vector<uint16_t> next_tiles_;
  std::vector<float> route_costs_;
};

}  // namespace gai::bench::games
