#include "runtime/graph/cost.h"

#include <cmath>
#include <numeric>

namespace gai::runtime {
namespace {

// Rounds a number that is not negative.
int64_t nearest_whole(double number) {
  const auto whole = static_cast<int64_t>(number);
  return number - static_cast<double>(whole) < 0.5 ? whole : whole + 1;
}

}  // namespace

std::optional<RouteCost> cost_from_float(float cost) {
  if (!(cost >= 0 && cost <= kMaxEdgeCost)) return std::nullopt;
  if (cost < 0x1p23F && cost == std::floor(cost)) return static_cast<RouteCost>(cost) * kUnitCost;
  // Tries ever finer last digits, until the decimal reads back as the same float.
  const double billionths = double{cost} * kUnitCost;
  for (RouteCost digit = kUnitCost * kUnitCost; digit > 1; digit /= 10) {
    const RouteCost decimal = nearest_whole(billionths / static_cast<double>(digit)) * digit;
    if (cost_to_float(decimal) == cost) return decimal;
  }
  return nearest_whole(billionths);
}

float cost_to_float(RouteCost cost) { return static_cast<float>(static_cast<double>(cost) / kUnitCost); }

RouteCost cost_of_line(const Position& from, const Position& to) {
  std::array<double, 3> sides{};
  int64_t parts = 0;
  bool whole = true;
  for (size_t axis = 0; axis < sides.size(); ++axis) {
    sides[axis] = std::abs(double{to[axis]} - from[axis]);
    const auto truncated = static_cast<int64_t>(sides[axis]);
    whole = whole && static_cast<double>(truncated) == sides[axis];
    if (whole) parts = std::gcd(parts, truncated);
  }
  if (!whole || parts == 0) parts = 1;
  double square = 0;
  for (const double side : sides) {
    const double part = side / static_cast<double>(parts);
    square += part * part;
  }
  return parts * nearest_whole(std::sqrt(square) * kUnitCost);
}

}  // namespace gai::runtime
