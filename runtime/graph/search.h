// Finds routes by searching the graph itself. Nodes are given by index here, not by number, and must be open.
// It serves where there are neither tables (tables.h) nor a Router (router.h), and for queries with many
// goals.
//
// A* finds what the cheapest route costs. A depth-first walk then tries neighbours in ascending order, along
// arcs that can still meet that cost, so the first route that it completes is the one that wins ties.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/graph/heuristic.h"
#include "runtime/graph/scratch.h"
#include "runtime/graph/shape.h"

namespace gai::runtime {

// A little above the limit, which is not negative, since such a cost may round down to it.
RouteCost generous_cost(float limit);

class RouteSearch {
 public:
  enum class Costs : uint8_t { WithFactors, Bare };

  RouteSearch(const GraphShape& shape, const RouteHeuristic& heuristic, GraphScratch& scratch,
              Costs costs = Costs::WithFactors)
      : shape_(shape), heuristic_(heuristic), scratch_(scratch), costs_(costs) {}

  // The cost of the cheapest route, or kNoRoute if that is above `limit`.
  RouteCost distance(int32_t from, int32_t to, RouteCost limit = kMaxRouteCost);
  // Puts the route whose cost `distance` has just found in the scratch's result.
  void trace_route(int32_t from, int32_t to);
  int32_t closest(std::span<const int32_t> nodes, int32_t from);
  // The nodes whose distance, as a float, is at most `limit`. They are ordered by distance, and then by
  // index.
  std::span<int32_t> in_reach(int32_t from, float limit);
  // Marks and counts the nodes to which there is a route of any cost. It leaves the scratch's result alone.
  size_t flood(int32_t from);
  [[nodiscard]] bool is_flooded(int32_t node) const { return scratch_.labels_[node].mark >= scratch_.epoch_; }

 private:
  using Length = RouteLength;
  enum Mark : uint32_t { Reached, Settled, Walked, MarkCount };

  void clear_marks();
  void start(int32_t from, int32_t to, RouteCost limit);
  void select_candidates(int32_t from);
  int32_t settle_next();
  void expand(int32_t node);
  void reach(int32_t node, Length length);
  int32_t next_on_route(int32_t node, uint32_t& cursor, Length total);
  int32_t search_each_goal(int32_t from);
  int32_t search_all_goals(int32_t from);
  [[nodiscard]] RouteCost estimate(int32_t node) const;
  [[nodiscard]] RouteCost arc_cost(int32_t from, int32_t to, RouteCost bare) const {
    if (costs_ == Costs::WithFactors) return shape_.with_terrain(from, to, bare);
    return bare != kNoRoute && shape_.is_passable(from, to) ? bare : kNoRoute;
  }
  [[nodiscard]] RouteCost arc_cost(int32_t from, int32_t to) const {
    return arc_cost(from, to, shape_.bare_cost(from, to));
  }

  const GraphShape& shape_;
  const RouteHeuristic& heuristic_;
  GraphScratch& scratch_;
  Costs costs_;
  int32_t goal_ = kNoNode;
  RouteCost limit_ = kMaxRouteCost;
};

}  // namespace gai::runtime
