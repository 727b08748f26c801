// What a search knows before it starts: a lower bound on each route's cost, and which nodes are cut off.
//
// The bound is a distance, scaled down until no arc is cheaper than it. Removing an arc leaves all of this
// true, so only new arcs are reported. It steers searches and never changes their answers.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/shape.h"

namespace gai::runtime {

class RouteGuide {
 public:
  RouteGuide(const GraphShape& shape, std::pmr::memory_resource* memory);

  void admit_arc(const GraphShape& shape, int32_t from, int32_t to, RouteCost cost);

  // Along an arc it never falls by more than the arc's cost, so a search settles each node once.
  [[nodiscard]] RouteCost estimate(const GraphShape& shape, int32_t from, int32_t to) const;
  [[nodiscard]] bool may_reach(int32_t from, int32_t to) const { return island(from) == island(to); }
  [[nodiscard]] bool can_aim() const { return metric_ != Metric::None && scale_ > 0; }
  [[nodiscard]] bool has_free_arcs() const { return cheapest_arc_ == 0; }

 private:
  enum class Metric : uint8_t { None, Straight, Steps };

  void admit_complement(const GraphShape& shape);
  [[nodiscard]] double measure(const GraphShape& shape, int32_t from, int32_t to) const;
  [[nodiscard]] int32_t island(int32_t node) const;
  void join_islands(int32_t a, int32_t b);

  Metric metric_ = Metric::None;
  double scale_ = 1;
  RouteCost cheapest_arc_ = kUnitCost;
  std::pmr::vector<int32_t> parents_;  // union-find; a root holds minus its island's size
};

}  // namespace gai::runtime
