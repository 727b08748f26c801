// The A* heuristic of a graph: a lower bound on the cost of each route. It also tracks connected components,
// so that a search for an unreachable node need not start.
//
// The bound is a geometric distance, scaled down until no arc is cheaper than it. Removing an arc keeps all
// of this valid, so only added arcs are reported. The heuristic speeds searches up, and never changes their
// answers.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/shape.h"

namespace gai::runtime {

class RouteHeuristic {
 public:
  RouteHeuristic(const GraphShape& shape, std::pmr::memory_resource* memory);

  void add_arc(const GraphShape& shape, int32_t from, int32_t to, RouteCost cost);

  // The estimate is consistent: along an arc it never falls by more than the arc's cost. So a search settles
  // each node once.
  [[nodiscard]] RouteCost estimate(const GraphShape& shape, int32_t from, int32_t to) const;
  [[nodiscard]] bool may_reach(int32_t from, int32_t to) const { return component(from) == component(to); }
  [[nodiscard]] bool is_informative() const { return metric_ != Metric::None && scale_ > 0; }
  [[nodiscard]] bool has_free_arcs() const { return cheapest_arc_ == 0; }

 private:
  enum class Metric : uint8_t { None, Straight, Steps };

  void add_complement(const GraphShape& shape);
  [[nodiscard]] double measure(const GraphShape& shape, int32_t from, int32_t to) const;
  [[nodiscard]] int32_t component(int32_t node) const;
  void join_components(int32_t a, int32_t b);

  Metric metric_ = Metric::None;
  double scale_ = 1;
  RouteCost cheapest_arc_ = kUnitCost;
  std::pmr::vector<int32_t> parents_;  // union-find; a root holds minus its component's size
};

}  // namespace gai::runtime
