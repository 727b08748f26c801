#include "bench/workloads/games/tile_map.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gai::bench::games {

TileMap::TileMap(int width, const Column& costs)
    : stride_(width + 2),
      rows_(static_cast<int>(costs.size()) / width + 2),
      cost_(static_cast<size_t>(stride_) * rows_),
      wall_beside_(cost_.size()),
      region_(cost_.size()),
      visits_(cost_.size()) {
  for (int n = 0; n < std::ssize(costs); ++n)
    cost_[(n / width + 1) * stride_ + n % width + 1] = static_cast<uint8_t>(costs[n]);
  for (int y = -1; y < rows_ - 1; ++y) {
    for (int x = -1; x < stride_ - 1; ++x)
      positions_.push_back({static_cast<float>(x), static_cast<float>(y)});
  }
  for (int tile = 0; tile < tile_count(); ++tile) {
    if (!is_open(tile)) note_wall(tile);
    if (is_open(tile) && region_[tile] == 0) flood(tile, ++region_count_);
  }
}

void TileMap::note_wall(int tile) {
  for (const int down : {-stride_, 0, stride_}) {
    for (const int across : {-1, 0, 1})
      wall_beside_[std::clamp(tile + down + across, 0, tile_count() - 1)] = 1;
  }
}

int TileMap::nearest_open(Vec place) const {
  for (int span = 1;; span *= 2) {
    int nearest = -1;
    float least = static_cast<float>(span) + 0.5F;
    for (int y = -span; y <= span; ++y) {
      for (int x = -span; x <= span; ++x) {
        const int tile = tile_at(place + Vec{static_cast<float>(x), static_cast<float>(y)});
        if (!is_open(tile) || distance(position(tile), place) >= least) continue;
        nearest = tile;
        least = distance(position(tile), place);
      }
    }
    if (nearest >= 0) return nearest;
  }
}

// A line through a corner meets all four tiles there.
bool TileMap::all_on_line(Vec from, Vec to, auto test) const {
  int tile = tile_at(from);
  const int last = tile_at(to);
  const Vec way = to - from;
  const int across = way.x < 0 ? -1 : 1;
  const int down = way.y < 0 ? -stride_ : stride_;
  const Vec corner = position(tile) + Vec{way.x < 0 ? -0.5F : 0.5F, way.y < 0 ? -0.5F : 0.5F} - from;
  // Below 0 the line leaves a tile sideways.
  float lead = std::abs(corner.x * way.y) - std::abs(corner.y * way.x);
  auto columns = static_cast<int>(std::abs(position(last).x - position(tile).x));
  auto rows = static_cast<int>(std::abs(position(last).y - position(tile).y));
  while (test(tile)) {
    if (tile == last) return true;
    if (lead == 0 && columns > 0 && rows > 0 && !test(tile + across)) return false;
    const bool goes_across = rows == 0 || (columns > 0 && lead < 0);
    tile += goes_across ? across : down;
    lead += goes_across ? std::abs(way.y) : -std::abs(way.x);
    columns -= goes_across;
    rows -= !goes_across;
  }
  return false;
}

bool TileMap::sees(Vec from, Vec to) const {
  return all_on_line(from, to, [&](int tile) { return is_open(tile); });
}

bool TileMap::is_no_dearer(Vec from, Vec to, int most) const {
  const int first = tile_at(from);
  return all_on_line(from, to,
                     [&](int tile) { return is_open(tile) && (cost(tile) <= most || tile == first); });
}

// A*. It asks `goes_on` at each tile whose cost is settled.
void TileMap::search(int from, auto estimate, auto goes_on) {
  // Ordered by the estimated total, and then by what is left
  const auto entry_of = [&](int tile) {
    const uint32_t left = estimate(tile);
    return uint64_t{visits_[tile].cost + left} << 40 | uint64_t{left} << 20 | static_cast<uint32_t>(tile);
  };
  const auto reach = [&](int tile, int parent, uint32_t total) {
    Visit& visit = visits_[tile];
    if (visit.search == search_ && visit.cost <= total) return;
    visit = {search_, total, parent};
    queue_.push_back(entry_of(tile));
    std::ranges::push_heap(queue_, std::greater());
  };
  ++search_;
  queue_.clear();
  reach(from, from, 0);
  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_, std::greater());
    const uint64_t entry = queue_.back();
    queue_.pop_back();
    const auto tile = static_cast<int>(entry % (1 << 20));
    if (entry != entry_of(tile)) continue;
    if (!goes_on(tile)) return;
    const uint32_t so_far = visits_[tile].cost;
    for (const int side : {-stride_, -1, 1, stride_}) {
      if (is_open(tile + side)) reach(tile + side, tile, so_far + kStraight * cost_[tile + side]);
    }
    for (const int down : {-stride_, stride_}) {
      for (const int across : {-1, 1}) {
        const int corner = tile + down + across;
        if (is_open(corner) && is_open(tile + down) && is_open(tile + across))
          reach(corner, tile, so_far + kDiagonal * cost_[corner]);
      }
    }
  }
}

void TileMap::tabulate_routes() {
  const size_t count = cost_.size();
  next_tiles_.resize(count * count);
  route_costs_.resize(count * count);
  for (int to = 0; to < tile_count(); ++to) {
    if (!is_open(to)) continue;
    for (const int from : in_reach(to, INFINITY)) {
      next_tiles_[to * count + from] = static_cast<uint16_t>(visits_[from].parent);
      route_costs_[to * count + from] = static_cast<float>(visits_[from].cost) / kStraight;
    }
  }
}

float TileMap::route_cost(int from, int to) const { return route_costs_[to * cost_.size() + from]; }

const std::vector<int>& TileMap::route(int from, int to) {
  found_.clear();
  if (!connected(from, to)) return found_;
  if (is_fixed()) {
    for (found_.push_back(from); from != to; found_.push_back(from))
      from = next_tiles_[to * cost_.size() + from];
    return found_;
  }
  const Vec target = position(to);
  const auto octile = [&](int tile) {
    const auto columns = static_cast<uint32_t>(std::abs(position(tile).x - target.x));
    const auto rows = static_cast<uint32_t>(std::abs(position(tile).y - target.y));
    return kStraight * std::max(columns, rows) + (kDiagonal - kStraight) * std::min(columns, rows);
  };
  search(from, octile, [&](int tile) { return tile != to; });
  if (visits_[to].search != search_) return found_;
  for (found_.push_back(to); to != from; found_.push_back(to)) to = visits_[to].parent;
  std::ranges::reverse(found_);
  return found_;
}

const std::vector<int>& TileMap::in_reach(int from, float cost) {
  found_.clear();
  const auto take = [&](int tile) {
    if (static_cast<float>(visits_[tile].cost) > cost * kStraight) return false;
    found_.push_back(tile);
    return true;
  };
  search(from, [](int) { return 0U; }, take);
  return found_;
}

void TileMap::flood(int seed, uint16_t region) {
  region_[seed] = region;
  for (found_.assign(1, seed); !found_.empty();) {
    const int tile = found_.back();
    found_.pop_back();
    for (const int side : {-stride_, stride_, -1, 1}) {
      if (!is_open(tile + side) || region_[tile + side] == region) continue;
      region_[tile + side] = region;
      found_.push_back(tile + side);
    }
  }
}

// A wall seldom splits a region, and a short search round it shows that it has not.
void TileMap::block(int tile) {
  const uint16_t region = std::exchange(region_[tile], 0);
  cost_[tile] = 0;
  note_wall(tile);
  int last = -1;
  for (const int side : {-stride_, -1, stride_, 1}) {
    if (region_[tile + side] != region) continue;
    if (last >= 0 && route(last, tile + side).empty()) flood(last, ++region_count_);
    last = tile + side;
  }
}

// The oldest region beside it takes over the others, as that is most likely the largest.
void TileMap::unblock(int tile) {
  cost_[tile] = 1;
  ++openings_;
  uint16_t oldest = ++region_count_;
  for (const int side : {-stride_, -1, stride_, 1}) {
    if (is_open(tile + side)) oldest = std::min(oldest, region_[tile + side]);
  }
  flood(tile, oldest);
}

}  // namespace gai::bench::games
