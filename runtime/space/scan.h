// The inner loop of a range query. It tests short segments of points against a ring, which is the space
// between two radii, with vector instructions and no branch for each point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/space/position.h"

namespace gai::runtime {

// A scan may read this many elements from a segment's first on, and write as many past its last hit.
inline constexpr uint32_t kScanLanes = 16;

struct ScanCentre {
  Position place;
  int32_t skip;  // an item to leave out
};

// Points that lie side by side, and the centre to test them against.
struct Segment {
  uint32_t first;
  uint16_t length;  // below 256, and only kScanLanes of them count
  uint16_t centre;
};

// Splits up to 2 * kScanLanes points into segments, without a branch. It always writes two, and returns the
// end of those that are not empty.
inline Segment* add_two_segments(Segment* out, uint32_t first, uint8_t length, uint16_t centre) {
  out[0] = {first, length, centre};
  out[1] = {first + kScanLanes, static_cast<uint16_t>(length - kScanLanes), centre};
  return out + ((0U - length) >> 31) + ((kScanLanes - length) >> 31);
}

struct RingScan {
  std::array<const float*, 3> coordinates;  // the third is null in the plane
  const int32_t* items;
  const ScanCentre* centres;
  int32_t** ends;      // gets the end of the hits, for each centre that has a segment
  float inner_square;  // left out
  float outer_square;  // included
  // Unless this is 0, the bits of each hit's coordinates are written too: x this many elements after the hit,
  // y as many after x, and then z.
  size_t spacing = 0;

  // Writes the hits from `out` on, with the widest vectors that the CPU has.
  void run(std::span<const Segment> segments, int32_t* out) const;
  // The same as `run`, in plain C++.
  void run_portably(std::span<const Segment> segments, int32_t* out) const;
};

}  // namespace gai::runtime
