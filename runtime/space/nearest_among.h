// Picks the nearest of the points that a range query has found with their coordinates.
#pragma once

#include <algorithm>
#include <bit>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

// As in `SpatialIndex::nearest`, one integer holds a distance and the item that breaks its ties. The points
// are taken in whole blocks, so that the loop vectorises and its end is predictable. The distance is NaN for
// none.
template <bool HasDepth>
SpatialIndex::Nearest nearest_among(const FoundItems& points, const ScanCentre centre) {
  constexpr int32_t kBlock = kScanLanes;
  const auto count = static_cast<int32_t>(points.count);
  const Position place = {centre.place[0], centre.place[1], HasDepth ? centre.place[2] : 0};
  uint64_t best = UINT64_MAX;
  const int32_t* items = points.items;
  const auto along = [&](size_t axis, int32_t i) {
    return std::bit_cast<float>((items + ((axis + 1) * points.spacing))[i]);
  };
  for (int32_t i = 0; i < ((count + kBlock - 1) & -kBlock); ++i) {
    const float distance = distance_between({along(0, i), along(1, i), HasDepth ? along(2, i) : 0}, place);
    const uint32_t is_left_out = uint32_t{i >= count} | uint32_t{items[i] == centre.skip};
    const uint32_t key = std::bit_cast<uint32_t>(distance) | (0 - is_left_out);
    best = std::min(best, uint64_t{key} << 32 | static_cast<uint32_t>(items[i]));
  }
  return {static_cast<int32_t>(best), std::bit_cast<float>(static_cast<uint32_t>(best >> 32)), count};
}

inline SpatialIndex::Nearest nearest_among(const FoundItems& points, const ScanCentre& centre, bool is_flat) {
  return is_flat ? nearest_among<false>(points, centre) : nearest_among<true>(points, centre);
}

}  // namespace gai::runtime
