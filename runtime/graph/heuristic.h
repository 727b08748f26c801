// The A* heuristic of a graph: a lower bound on the cost of each route.
//
// The bound is a geometric distance, scaled down until no arc is cheaper than it. Removing an arc or raising
// a cost keeps it valid, so only added arcs and new factors are reported. The heuristic speeds searches up,
// and never changes their answers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory_resource>

#include "runtime/graph/shape.h"

namespace gai::runtime {

class RouteHeuristic {
 public:
  RouteHeuristic(const GraphShape& shape, std::pmr::memory_resource* memory);

  void add_arc(const GraphShape& shape, int32_t from, int32_t to, RouteCost bare_cost);
  void add_factor(RouteCost factor);
  [[nodiscard]] RouteHeuristic without_factors() const {
    RouteHeuristic bare = *this;
    bare.least_factor_ = kUnitCost;
    bare.price_steps();
    return bare;
  }

  // These two are consistent: along an arc they never fall by more than the arc's cost. So a search settles
  // each node once.
  [[nodiscard]] RouteCost estimate(const GraphShape& shape, int32_t from, int32_t to) const;
  [[nodiscard]] RouteCost between(const Position& p, const Position& q) const {
    if (straight_step_ != 0) {
      const float dx = std::abs(p[0] - q[0]);
      const float dy = std::abs(p[1] - q[1]);
      return (static_cast<int32_t>(std::max(dx, dy)) * straight_step_) +
             (static_cast<int32_t>(std::min(dx, dy)) * diagonal_extra_);
    }
    return scale_cost(static_cast<RouteCost>(std::min(scale_ * measure(p, q), kGreatestEstimate)),
                      least_factor_);
  }
  [[nodiscard]] bool is_informative() const { return metric_ != Metric::None && scale_ > 0; }
  [[nodiscard]] bool has_free_arcs() const { return cheapest_arc_ == 0 || least_factor_ == 0; }

 private:
  enum class Metric : uint8_t { None, Straight, Steps };
  // Below this ceiling, rounding in doubles moves an estimate by only a few billionths.
  static constexpr double kGreatestEstimate = 0x1p50;

  void price_steps();
  void add_complement(const GraphShape& shape, std::pmr::memory_resource* memory);

  [[nodiscard]] double measure(const Position& p, const Position& q) const {
    if (metric_ == Metric::None) return 0;
    double dx = std::abs(double{p[0]} - q[0]);
    double dy = std::abs(double{p[1]} - q[1]);
    if (metric_ == Metric::Straight) {
      const double dz = double{p[2]} - q[2];
      return std::sqrt(dx * dx + dy * dy + dz * dz) * kUnitCost;
    }
    if (lattice_.wrap) {
      dx = std::min(dx, lattice_.width - dx);
      dy = std::min(dy, lattice_.height - dy);
    }
    if (!lattice_.diagonal) return (dx + dy) * kUnitCost;
    return std::max(dx, dy) * kUnitCost + std::min(dx, dy) * (kDiagonalCost - kUnitCost);
  }

  Metric metric_ = Metric::None;
  Lattice lattice_;
  double scale_ = 1;
  RouteCost cheapest_arc_ = kUnitCost;  // without its factor
  RouteCost least_factor_ = kUnitCost;
  // The bound in whole steps, which is quicker. They are 0 unless the graph is a grid without shortcuts.
  RouteCost straight_step_ = 0;
  RouteCost diagonal_extra_ = 0;
};

}  // namespace gai::runtime
