// For a small graph, all routes are computed ahead. The answers lie in flat arrays, which compiled code reads
// in place without calling the runtime.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/search.h"
#include "runtime/graph/shape.h"

namespace gai::runtime {

// A graph has tables if its node numbers are all below this.
inline constexpr int32_t kMaxTableSide = 256;

// The square tables are indexed by node numbers, as `[a * side + b]`. The first seven arrays never move.
struct RouteTables {
  explicit RouteTables(std::pmr::memory_resource* memory)
      : adjacent(memory),
        cost(memory),
        next(memory),
        distances(memory),
        by_rank(memory),
        ranks(memory),
        positions(memory),
        neighbour_starts(memory),
        neighbours(memory),
        neighbour_costs(memory) {}

  void rebuild(const GraphShape& shape, GraphScratch& scratch);
  [[nodiscard]] size_t at(int32_t from, int32_t to) const { return static_cast<size_t>(from) * side + to; }

  int32_t side = 0;  // 0 for a graph without tables
  std::pmr::vector<uint8_t> adjacent;
  std::pmr::vector<RouteCost> cost;   // kNoRoute if there is none, also from an unknown node to itself
  std::pmr::vector<int32_t> next;     // as `Graph::next_step`
  std::pmr::vector<float> distances;  // this and the next three as in abi::GraphView
  std::pmr::vector<int32_t> by_rank;
  std::pmr::vector<int32_t> ranks;
  std::pmr::vector<float> positions;
  // Node a's neighbours are from `neighbour_starts[a]` up to `neighbour_starts[a + 1]`. Edits may move them.
  std::pmr::vector<int32_t> neighbour_starts;
  std::pmr::vector<int32_t> neighbours;
  std::pmr::vector<RouteCost> neighbour_costs;

 private:
  void list_arcs(const GraphShape& shape);
  void rank_nodes(int32_t from);
  void find_routes(int32_t from, GraphScratch& scratch);
};

}  // namespace gai::runtime
