#include "runtime/graph/heuristic.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {
namespace {

// More than rounding in doubles moves an estimate by.
constexpr double kEstimateSlack = 8;
// A scale of exactly 1 needs no slack on a lattice. One below it must leave some for every step.
constexpr double kGreatestInexactScale = 1 - 1e-7;

struct Separation {
  double least = 1;  // no two different places are closer
  bool has_duplicates = false;
};

Separation separation_of(const NodeSet& nodes, std::pmr::memory_resource* memory) {
  std::pmr::vector<Position> places(memory);
  for (int32_t node = 0; node < nodes.size(); ++node) {
    if (const auto position = nodes.position(node)) places.push_back(*position);
  }
  std::ranges::sort(places);
  const auto duplicates = std::ranges::unique(places);
  Separation separation = {.has_duplicates = !duplicates.empty()};
  places.erase(duplicates.begin(), duplicates.end());
  SpatialIndex index(memory);
  index.rebuild(columns_of(places));
  for (size_t i = 0; i < places.size(); ++i) {
    const double distance = index.nearest(places[i], static_cast<int32_t>(i)).distance;
    separation.least = std::min(separation.least, distance / kRoundingMargin);
  }
  return separation;
}

}  // namespace

RouteHeuristic::RouteHeuristic(const GraphShape& shape, std::pmr::memory_resource* memory) {
  if (shape.lattice && !shape.complement) {
    lattice_ = *shape.lattice;
    metric_ = Metric::Steps;
  } else if (std::ranges::none_of(shape.nodes.positions(),
                                  [](const Position& p) { return std::isnan(p[0]); })) {
    metric_ = Metric::Straight;
    scale_ = kGreatestEstimate;
  }
  if (shape.complement) add_complement(shape, memory);
  if (!shape.factors.empty()) least_factor_ = std::ranges::min(shape.factors);
  price_steps();
  for (int32_t from = 0; from < shape.nodes.size(); ++from) {
    if (shape.is_regular(from)) continue;
    const RouteCost* cost = shape.rows.costs(from);
    for (const int32_t to : shape.rows.targets(from)) add_arc(shape, from, to, *cost++);
  }
}

// In a complement every arc costs its length, apart from rounding. That matters most for the shortest arc,
// which therefore sets the scale.
void RouteHeuristic::add_complement(const GraphShape& shape, std::pmr::memory_resource* memory) {
  const Separation separation = shape.lattice ? Separation{} : separation_of(shape.nodes, memory);
  const double shortest = separation.least * kUnitCost;
  cheapest_arc_ = separation.has_duplicates ? 0 : static_cast<RouteCost>(shortest);
  scale_ = shortest > kEstimateSlack + 1 ? 1 - (kEstimateSlack + 1) / shortest : 0;
}

void RouteHeuristic::add_arc(const GraphShape& shape, int32_t from, int32_t to, RouteCost bare_cost) {
  if (from == to || bare_cost == kNoRoute || bare_cost == kAbsentArc) return;
  cheapest_arc_ = std::min(cheapest_arc_, bare_cost);
  const double length = measure(shape.nodes.positions()[from], shape.nodes.positions()[to]);
  if (length == 0) return;
  if (metric_ == Metric::Steps) {
    if (static_cast<double>(bare_cost) >= length) return;
    scale_ = std::min(scale_, kGreatestInexactScale);
  }
  scale_ = std::min(scale_, std::max(0.0, static_cast<double>(bare_cost) - kEstimateSlack) / length);
  price_steps();
}

void RouteHeuristic::add_factor(RouteCost factor) {
  least_factor_ = std::min(least_factor_, factor);
  price_steps();
}

// The diagonal is rounded down, so that a long arc costs no less than the steps beside it.
void RouteHeuristic::price_steps() {
  const bool is_plain =
      metric_ == Metric::Steps && scale_ == 1 && !lattice_.wrap && least_factor_ <= 50 * kUnitCost;
  straight_step_ = is_plain ? least_factor_ : 0;
  const RouteCost rounding = least_factor_ % kUnitCost == 0 ? 0 : 1;
  diagonal_extra_ =
      lattice_.diagonal ? scale_cost(kDiagonalCost - kUnitCost, least_factor_) - rounding : least_factor_;
}

RouteCost RouteHeuristic::estimate(const GraphShape& shape, int32_t from, int32_t to) const {
  if (from == to) return 0;
  return std::max(scale_cost(cheapest_arc_, least_factor_),
                  between(shape.nodes.positions()[from], shape.nodes.positions()[to]));
}

}  // namespace gai::runtime
