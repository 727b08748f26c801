#include "runtime/graph/derive.h"

#include <algorithm>

namespace gai::runtime {
namespace {

GraphShape with_nodes_of(const GraphShape& source, std::pmr::memory_resource* memory) {
  GraphShape shape(memory);
  shape.lattice = source.lattice;
  shape.nodes = source.nodes;
  shape.blocked = source.blocked;
  shape.factors = source.factors;
  return shape;
}

// Inverts a complement: the pairs that it lists as absent both ways become the arcs.
void join_listed_pairs(const GraphShape& source, GraphShape& shape) {
  shape.rows.reserve(source.nodes.size(), source.rows.pool_size());
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    shape.rows.start_row();
    for (const int32_t to : source.rows.targets(from)) {
      if (to != from && source.rows.find(from, to) == kAbsentArc && source.rows.find(to, from) == kAbsentArc)
        shape.rows.append(to, source.nodes.default_cost(from, to));
    }
  }
}

// Inverts a plain graph, by listing as absent every pair that it joins either way, and each node's arc to
// itself. A blocked node counts with the edges that it gets back when it opens.
void exclude_joined_pairs(const GraphShape& source, GraphShape& shape, std::pmr::memory_resource* memory) {
  TileSteps room{};
  size_t arcs = 0;
  std::pmr::vector<std::pair<int32_t, int32_t>> ways_back(memory);
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    for (const int32_t to : source.bare_arcs(from, room).targets) {
      ++arcs;
      if (source.is_regular(from) && source.is_regular(to)) continue;
      if (source.bare_cost(to, from) == kNoRoute) ways_back.emplace_back(to, from);
    }
  }
  std::ranges::sort(ways_back);

  shape.complement = true;
  shape.rows.reserve(source.nodes.size(), arcs + ways_back.size() + source.nodes.size());
  std::pmr::vector<int32_t> row(memory);
  auto back = ways_back.begin();
  for (int32_t from = 0; from < source.nodes.size(); ++from) {
    const auto targets = source.bare_arcs(from, room).targets;
    row.assign(targets.begin(), targets.end());
    if (!std::ranges::binary_search(targets, from)) row.push_back(from);
    for (; back != ways_back.end() && back->first == from; ++back) row.push_back(back->second);
    std::ranges::sort(row);
    shape.rows.start_row();
    for (const int32_t to : row) {
      if (source.is_blocked(from) || source.is_blocked(to) || !source.cuts_corner(from, to))
        shape.rows.append(to, kAbsentArc);
    }
  }
}

}  // namespace

GraphShape lattice_shape(const Lattice& lattice, std::pmr::memory_resource* memory) {
  GraphShape shape(memory);
  shape.lattice = lattice;
  const size_t count = static_cast<size_t>(lattice.width) * lattice.height;
  shape.irregular.resize(count);
  shape.rows.reserve(count, 0);
  shape.nodes.reserve(count);
  for (int32_t y = 0; y < lattice.height; ++y) {
    for (int32_t x = 0; x < lattice.width; ++x) {
      shape.nodes.append(shape.nodes.size(), Position{static_cast<float>(x), static_cast<float>(y), 0});
      shape.rows.start_row();
    }
  }
  shape.nodes.seal();
  return shape;
}

GraphShape copied_shape(const GraphShape& source, std::pmr::memory_resource* memory) {
  GraphShape shape(memory);
  shape = source;  // unlike a copy constructor, this keeps the memory resource
  return shape;
}

GraphShape inverted_shape(const GraphShape& source, std::pmr::memory_resource* memory) {
  GraphShape shape = with_nodes_of(source, memory);
  if (source.complement) {
    join_listed_pairs(source, shape);
  } else {
    exclude_joined_pairs(source, shape, memory);
  }
  return shape;
}

}  // namespace gai::runtime
