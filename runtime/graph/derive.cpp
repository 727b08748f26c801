#include "runtime/graph/derive.h"

#include <algorithm>
#include <array>

namespace gai::runtime {
namespace {

struct TileStep {
  int32_t tile;
  RouteCost cost;
  auto operator<=>(const TileStep&) const = default;
};

class Tiles {
 public:
  Tiles(const Lattice& lattice, std::span<const uint8_t> open) : lattice_(lattice), open_(open) {}

  // The node at a tile. It is kNoNode for a closed tile, and beyond a border that does not wrap.
  [[nodiscard]] int32_t at(int32_t x, int32_t y) const {
    x = bring_inside(x, lattice_.width);
    y = bring_inside(y, lattice_.height);
    if (x < 0 || y < 0) return kNoNode;
    const int32_t tile = y * lattice_.width + x;
    return open_.empty() || open_[tile] != 0 ? tile : kNoNode;
  }

  // The steps to neighbouring tiles, in ascending order. On a narrow lattice that wraps, several steps lead
  // to one tile, and the cheapest counts.
  std::span<const TileStep> steps_from(int32_t x, int32_t y) {
    auto end = steps_.begin();
    const int32_t here = at(x, y);
    for (int32_t dy = -1; dy <= 1; ++dy) {
      for (int32_t dx = -1; dx <= 1; ++dx) {
        const int32_t tile = at(x + dx, y + dy);
        const bool diagonal = dx != 0 && dy != 0;
        if (tile == kNoNode || tile == here) continue;
        if (diagonal && (!lattice_.diagonal || at(x + dx, y) == kNoNode || at(x, y + dy) == kNoNode))
          continue;
        const TileStep step = {tile, diagonal ? kDiagonalCost : kUnitCost};
        auto place = end++;
        for (; place != steps_.begin() && step < place[-1]; --place) *place = place[-1];
        *place = step;
      }
    }
    return {steps_.begin(), std::ranges::unique(steps_.begin(), end, {}, &TileStep::tile).begin()};
  }

 private:
  [[nodiscard]] int32_t bring_inside(int32_t coordinate, int32_t size) const {
    if (coordinate >= 0 && coordinate < size) return coordinate;
    if (!lattice_.wrap) return -1;
    return coordinate < 0 ? size - 1 : 0;
  }

  Lattice lattice_;
  std::span<const uint8_t> open_;
  std::array<TileStep, 8> steps_{};
};

GraphShape with_nodes_of(const GraphShape& source, int32_t dropped, std::pmr::memory_resource* memory) {
  GraphShape shape(memory);
  shape.lattice = source.lattice;
  shape.nodes.reserve(source.nodes.size());
  for (int32_t node = 0; node < source.nodes.size(); ++node) {
    if (node != dropped) shape.nodes.append(source.nodes.number(node), source.nodes.position(node));
  }
  shape.nodes.seal();
  return shape;
}

// Inverts a complement: the pairs that it lists as absent become the arcs.
void join_listed_pairs(const GraphShape& source, GraphShape& shape) {
  shape.rows.reserve(source.nodes.size(), source.rows.pool_size());
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    shape.rows.start_row();
    for (const int32_t to : source.rows.targets(from)) {
      if (to != from) shape.rows.append(to, source.nodes.default_cost(from, to));
    }
  }
}

// Inverts a plain graph, by listing as absent every pair that it joins either way, and each node's arc to
// itself.
void exclude_joined_pairs(const GraphShape& source, GraphShape& shape, std::pmr::memory_resource* memory) {
  std::pmr::vector<std::pair<int32_t, int32_t>> ways_back(memory);
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    for (const int32_t to : source.rows.targets(from)) {
      if (source.rows.find(to, from) == kNoRoute) ways_back.emplace_back(to, from);
    }
  }
  std::ranges::sort(ways_back);

  shape.complement = true;
  shape.rows.reserve(source.nodes.size(), source.rows.pool_size() + ways_back.size() + source.nodes.size());
  std::pmr::vector<int32_t> row(memory);
  auto back = ways_back.begin();
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    const auto targets = source.rows.targets(from);
    row.assign(targets.begin(), targets.end());
    if (source.rows.find(from, from) == kNoRoute) row.push_back(from);
    for (; back != ways_back.end() && back->first == from; ++back) row.push_back(back->second);
    std::ranges::sort(row);
    shape.rows.start_row();
    for (const int32_t to : row) shape.rows.append(to, 0);
  }
}

}  // namespace

GraphShape lattice_shape(const Lattice& lattice, std::span<const uint8_t> open,
                         std::pmr::memory_resource* memory) {
  GraphShape shape(memory);
  shape.lattice = lattice;
  Tiles tiles(lattice, open);
  const size_t count = static_cast<size_t>(lattice.width) * lattice.height - std::ranges::count(open, 0);
  shape.rows.reserve(count, count * (lattice.diagonal ? 8 : 4));
  shape.nodes.reserve(count);
  for (int32_t y = 0; y < lattice.height; ++y) {
    for (int32_t x = 0; x < lattice.width; ++x) {
      const int32_t tile = tiles.at(x, y);
      if (tile != kNoNode)
        shape.nodes.append(tile, Position{static_cast<float>(x), static_cast<float>(y), 0});
    }
  }
  shape.nodes.seal();
  for (const int32_t tile : shape.nodes.numbers()) {
    shape.rows.start_row();
    for (const TileStep step : tiles.steps_from(tile % lattice.width, tile / lattice.width)) {
      shape.rows.append(shape.nodes.index_of(step.tile), step.cost);
    }
  }
  return shape;
}

GraphShape shape_without(const GraphShape& source, int32_t dropped, std::pmr::memory_resource* memory) {
  GraphShape shape = with_nodes_of(source, dropped, memory);
  shape.complement = source.complement;
  shape.rows.reserve(source.nodes.size(), source.rows.pool_size());
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    if (from == dropped) continue;
    shape.rows.start_row();
    const RouteCost* cost = source.rows.costs(from);
    for (const int32_t to : source.rows.targets(from)) {
      if (to != dropped) shape.rows.append(dropped != kNoNode && to > dropped ? to - 1 : to, *cost);
      ++cost;
    }
  }
  return shape;
}

GraphShape inverted_shape(const GraphShape& source, std::pmr::memory_resource* memory) {
  GraphShape shape = with_nodes_of(source, kNoNode, memory);
  if (source.complement) {
    join_listed_pairs(source, shape);
  } else {
    exclude_joined_pairs(source, shape, memory);
  }
  return shape;
}

}  // namespace gai::runtime
