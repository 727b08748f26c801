// Lets code compare a squared distance with a radius and skip the square root. The bound is chosen so that
// the comparison gives exactly the answer that it would give with the root.
#pragma once

#include <bit>
#include <cfloat>
#include <cstdint>

namespace gai::abi {

// The greatest square whose root, in floats, is at most `radius`. Negative if there is none.
inline float greatest_square_within(float radius) {
  if (!(radius >= 0)) return -1;
  if (radius == 0 || radius > FLT_MAX) return radius;
  // Roots round down to `radius` until halfway to the next float. That point's square is exact in a double.
  const float next = std::bit_cast<float>(std::bit_cast<uint32_t>(radius) + 1);
  const double halfway = (double{radius} + next) / 2;
  const double bound = halfway * halfway;
  if (bound > FLT_MAX) return FLT_MAX;
  const auto square = static_cast<float>(bound);
  return square < bound ? square : std::bit_cast<float>(std::bit_cast<uint32_t>(square) - 1);
}

}  // namespace gai::abi
