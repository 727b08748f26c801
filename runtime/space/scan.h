// The inner loop of a range query: tests stretches of points against a ring, without a branch for each point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/space/position.h"

namespace gai::runtime {

// A scan may read this many elements from a stretch's first on, and write as many past its last hit.
inline constexpr uint32_t kScanLanes = 16;

struct ScanCentre {
  Position place;
  int32_t skip;  // an item to leave out
};

// Points that lie side by side, and the centre to test them against.
struct Stretch {
  uint32_t first;
  uint16_t length;  // below 256, and only kScanLanes of them count
  uint16_t centre;
};

// Adds those that the first of so many points take, without a branch, and returns their end.
inline Stretch* add_two_stretches(Stretch* out, uint32_t first, uint8_t length, uint16_t centre) {
  out[0] = {first, length, centre};
  out[1] = {first + kScanLanes, static_cast<uint16_t>(length - kScanLanes), centre};
  return out + ((0U - length) >> 31) + ((kScanLanes - length) >> 31);
}

struct RingScan {
  std::array<const float*, 3> coordinates;  // the third is null in the plane
  const int32_t* items;
  const ScanCentre* centres;
  int32_t** ends;      // gets the end of the hits, for each centre that has a stretch
  float inner_square;  // left out
  float outer_square;  // included
  // Unless 0, a hit's coordinates are written too, as bits, at so many elements' distance from it and each
  // other.
  size_t spacing = 0;

  // Writes the hits from `out` on, with the widest vectors that the CPU has.
  void run(std::span<const Stretch> stretches, int32_t* out) const;
  // The same hits, in plain C++.
  void run_portably(std::span<const Stretch> stretches, int32_t* out) const;
};

}  // namespace gai::runtime
