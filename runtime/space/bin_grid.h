// The geometry of one uniform grid in a SpatialIndex: which bin a position falls in, and how far away a bin
// is. The bounds here allow for rounding, so a query never misses a point that a script would count as in
// range.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "runtime/space/position.h"

namespace gai::runtime {

// A bin with more points than this has a grid of its own.
inline constexpr uint32_t kCrowdedBin = 48;
// Scanning a run of points up to this long is faster than looking for such grids in it.
inline constexpr uint32_t kShortRun = 96;
// Squares of coordinates up to this do not overflow. Points beyond it stay out of the grids.
inline constexpr float kFarthestBinned = 1e18F;
// Squares of differences below this may vanish.
inline constexpr float kFinestDifference = 1e-18F;

// A distance in floats is never short of the true one by this factor.
inline constexpr float kRoundingMargin = 1.000002F;

// No coordinate of a point within `radius` differs from the centre's by more than this.
inline float reach_of(float radius) { return radius * kRoundingMargin + kFinestDifference; }

// Whether a ball is sure to miss the points that are too far out for a grid. False for NaNs.
inline bool stays_among_bins(const Position& centre, float radius) {
  return std::abs(centre[0]) + std::abs(centre[1]) + std::abs(centre[2]) + radius < kFarthestBinned / 2;
}

struct BinAxis {
  float low = 0;  // the least and the greatest coordinate of a point
  float high = 0;
  float bins_per_unit = 0;
  float width = 0;
  int32_t bins = 1;

  // The bin of a finite coordinate. It never decreases as `x` grows, which is all that a range query relies
  // on.
  [[nodiscard]] int32_t bin(float x) const {
    const float place = (x - low) * bins_per_unit;
    const float last = static_cast<float>(bins - 1);
    const float capped = place < last ? place : last;
    return static_cast<int32_t>(capped > 0 ? capped : 0);
  }

  // A lower bound on the distance along this axis from `x` to any point in the bin.
  [[nodiscard]] double gap(float x, int32_t bin) const {
    const double offset = double{x} - low;
    const double extent = double{high} - low;
    const double rounding = extent * 1e-6;
    const double from = std::max(0.0, bin * double{width} - rounding);
    const double to = std::min(extent, (bin + 1) * double{width} + rounding);
    return std::max(0.0, std::max(from - offset, offset - to));
  }
};

struct BinGrid {
  std::array<BinAxis, 3> axes;
  uint32_t begin = 0;  // its points, in the index's columns
  uint32_t end = 0;
  uint32_t first_bin = 0;
  float row_height = 0;  // about three times the distance between neighbouring points
  bool has_subgrids = false;

  [[nodiscard]] uint32_t bin_count() const { return axes[0].bins * axes[1].bins * axes[2].bins; }
  // The first bin of a row, among all of the index's bins.
  [[nodiscard]] uint32_t row(int32_t y, int32_t z) const {
    return first_bin + (z * axes[1].bins + y) * axes[0].bins;
  }
  // Calls `visit(first_bin, end_bin)` for each row of the box round `centre`, in column order.
  template <typename Visit>
  void for_each_row_near(const Position& centre, float reach, Visit visit) const {
    const auto bins_touched = [&](size_t i) {
      return std::pair(axes[i].bin(centre[i] - reach), axes[i].bin(centre[i] + reach));
    };
    const auto [x_first, x_last] = bins_touched(0);
    const auto [y_first, y_last] = bins_touched(1);
    const auto [z_first, z_last] = axes[2].bins == 1 ? std::pair(0, 0) : bins_touched(2);
    for (int32_t z = z_first; z <= z_last; ++z) {
      for (int32_t y = y_first; y <= y_last; ++y) visit(row(y, z) + x_first, row(y, z) + x_last + 1);
    }
  }
  [[nodiscard]] bool is_one_place() const {
    return std::ranges::all_of(axes, [](const BinAxis& axis) { return axis.low == axis.high; });
  }
};

}  // namespace gai::runtime
