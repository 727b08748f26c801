// The cost of an arc or a route, in fixed point. Costs are whole billionths, so sums are exact, and a tie
// between two routes does not depend on the order of additions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "runtime/space/position.h"

namespace gai::runtime {

using RouteCost = int64_t;

inline constexpr RouteCost kUnitCost = 1'000'000'000;
inline constexpr RouteCost kDiagonalCost = 1'414'213'562;
inline constexpr RouteCost kNoRoute = INT64_MAX;
inline constexpr float kMaxEdgeCost = 1e9F;
inline constexpr RouteCost kMaxArcCost = kUnitCost * kUnitCost;  // the same in fixed point
// Keeps every distance between nodes below kMaxEdgeCost.
inline constexpr float kMaxNodeCoordinate = 2.5e8F;
// A route that costs more counts as no route, so adding one more edge never overflows.
inline constexpr RouteCost kMaxRouteCost = 8 * kUnitCost * kUnitCost;

// Converts by way of the float's shortest decimal form, so that 0.1 + 0.2 costs the same as 0.3. Returns
// nothing if the cost is negative, NaN or too large.
std::optional<RouteCost> cost_from_float(float cost);
float cost_to_float(RouteCost cost);

// Multiplies by a factor that is in billionths too. The product is rounded up, so that it is 0 only if one of
// them is, and is at most kMaxArcCost.
inline RouteCost scale_cost(RouteCost cost, RouteCost factor) {
  if (factor == kUnitCost) return cost;
  const RouteCost whole = cost / kUnitCost;
  const RouteCost part = cost % kUnitCost;
  if (whole * (factor / kUnitCost) > kUnitCost) return kMaxArcCost;
  const RouteCost fraction = ((part * (factor % kUnitCost)) + kUnitCost - 1) / kUnitCost;
  return std::min((whole * factor) + (part * (factor / kUnitCost)) + fraction, kMaxArcCost);
}

// The distance as a cost. Between whole coordinates, a straight line costs exactly as much as its parts do.
RouteCost cost_of_line(const Position& from, const Position& to);

// The distance, or 1 if either end has no position.
inline RouteCost default_cost(const std::optional<Position>& from, const std::optional<Position>& to) {
  return from && to ? cost_of_line(*from, *to) : kUnitCost;
}

}  // namespace gai::runtime
