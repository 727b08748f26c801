#include "runtime/graph/heuristic.h"

#include <algorithm>
#include <cmath>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {
namespace {

// Below this ceiling, rounding in doubles moves an estimate by less than the slack.
constexpr double kGreatestEstimate = 0x1p50;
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

RouteHeuristic::RouteHeuristic(const GraphShape& shape, std::pmr::memory_resource* memory)
    : parents_(memory) {
  if (shape.lattice && !shape.complement) {
    metric_ = Metric::Steps;
  } else if (std::ranges::none_of(shape.nodes.positions(),
                                  [](const Position& p) { return std::isnan(p[0]); })) {
    metric_ = Metric::Straight;
    scale_ = kGreatestEstimate;
  }
  if (shape.complement) {
    add_complement(shape);
    return;
  }
  parents_.assign(shape.nodes.size(), -1);
  for (int32_t from = 0; from < shape.nodes.size(); ++from) {
    const RouteCost* cost = shape.rows.costs(from);
    for (const int32_t to : shape.rows.targets(from)) add_arc(shape, from, to, *cost++);
  }
}

// In a complement every arc costs its length, apart from rounding. That matters most for the shortest arc,
// which therefore sets the scale.
void RouteHeuristic::add_complement(const GraphShape& shape) {
  const Separation separation =
      shape.lattice ? Separation{} : separation_of(shape.nodes, parents_.get_allocator().resource());
  const double shortest = separation.least * kUnitCost;
  cheapest_arc_ = separation.has_duplicates ? 0 : static_cast<RouteCost>(shortest);
  scale_ = shortest > kEstimateSlack + 1 ? 1 - (kEstimateSlack + 1) / shortest : 0;
}

void RouteHeuristic::add_arc(const GraphShape& shape, int32_t from, int32_t to, RouteCost cost) {
  if (shape.complement || from == to || cost == kNoRoute) return;
  join_components(from, to);
  cheapest_arc_ = std::min(cheapest_arc_, cost);
  const double length = measure(shape, from, to);
  if (length == 0) return;
  if (metric_ == Metric::Steps) {
    if (static_cast<double>(cost) >= length) return;
    scale_ = std::min(scale_, kGreatestInexactScale);
  }
  scale_ = std::min(scale_, std::max(0.0, static_cast<double>(cost) - kEstimateSlack) / length);
}

RouteCost RouteHeuristic::estimate(const GraphShape& shape, int32_t from, int32_t to) const {
  if (from == to) return 0;
  const double scaled = std::min(scale_ * measure(shape, from, to), kGreatestEstimate);
  return std::max(cheapest_arc_, static_cast<RouteCost>(scaled));
}

double RouteHeuristic::measure(const GraphShape& shape, int32_t from, int32_t to) const {
  if (metric_ == Metric::None) return 0;
  const Position& p = shape.nodes.positions()[from];
  const Position& q = shape.nodes.positions()[to];
  double dx = std::abs(double{p[0]} - q[0]);
  double dy = std::abs(double{p[1]} - q[1]);
  if (metric_ == Metric::Straight || !shape.lattice) {
    const double dz = double{p[2]} - q[2];
    return std::sqrt(dx * dx + dy * dy + dz * dz) * kUnitCost;
  }
  const Lattice& lattice = *shape.lattice;
  if (lattice.wrap) {
    dx = std::min(dx, lattice.width - dx);
    dy = std::min(dy, lattice.height - dy);
  }
  if (!lattice.diagonal) return (dx + dy) * kUnitCost;
  return std::max(dx, dy) * kUnitCost + std::min(dx, dy) * (kDiagonalCost - kUnitCost);
}

int32_t RouteHeuristic::component(int32_t node) const {
  if (parents_.empty()) return 0;
  while (parents_[node] >= 0) node = parents_[node];
  return node;
}

void RouteHeuristic::join_components(int32_t a, int32_t b) {
  int32_t larger = component(a);
  int32_t smaller = component(b);
  if (larger == smaller) return;
  if (parents_[larger] > parents_[smaller]) std::swap(larger, smaller);
  parents_[larger] += parents_[smaller];
  parents_[smaller] = larger;
}

}  // namespace gai::runtime
