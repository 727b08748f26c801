// The inner loop of a range query: tests runs of points against a ring, without a branch for each point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/space/position.h"

namespace gai::runtime {

// A scan may read this many elements past a run, and write as many past its last hit.
inline constexpr uint32_t kScanLanes = 16;

struct ScanRun {
  uint32_t begin;
  uint32_t end;
};

struct RingScan {
  std::array<const float*, 3> coordinates;  // the third is null in the plane
  const int32_t* items;
  Position centre;
  float inner_square;  // left out
  float outer_square;  // included
  int32_t skip;

  // Appends the hits to `out` and returns their end, with the widest vectors that the CPU has.
  int32_t* run(std::span<const ScanRun> runs, int32_t* out) const;
  // The same hits, in plain C++.
  int32_t* run_portably(std::span<const ScanRun> runs, int32_t* out) const;
};

}  // namespace gai::runtime
