// The inner loop of a range query: tests runs of points against a ring, without a branch for each point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/space/position.h"

namespace gai::runtime {

// A scan may read this many elements past a run, and write as many past its last hit.
inline constexpr uint32_t kScanLanes = 16;

// Runs of points, whose bounds lie at even distances in memory, as those of a grid's rows do.
struct ScanRuns {
  const uint32_t* begins;
  const uint32_t* ends;
  size_t stride;
  size_t count;

  [[nodiscard]] uint32_t begin(size_t run) const { return begins[run * stride]; }
  [[nodiscard]] uint32_t end(size_t run) const { return ends[run * stride]; }
};

struct RingScan {
  std::array<const float*, 3> coordinates;  // the third is null in the plane
  const int32_t* items;
  Position centre;
  float inner_square;  // left out
  float outer_square;  // included
  int32_t skip;
  // Unless 0, a hit's coordinates are written too, as bits, at so many elements' distance from it and each
  // other.
  size_t spacing = 0;

  // Appends the hits to `out` and returns their end, with the widest vectors that the CPU has.
  int32_t* run(const ScanRuns& runs, int32_t* out) const;
  // The same hits, in plain C++.
  int32_t* run_portably(const ScanRuns& runs, int32_t* out) const;
};

}  // namespace gai::runtime
