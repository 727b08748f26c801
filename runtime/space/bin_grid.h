// The geometry of one uniform grid in a SpatialIndex: which bin a position falls in, and how far away a bin
// is. The bounds here allow for rounding, so a query never misses a point that a script would count as in
// range.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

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

// The first and the last of some bins, on each axis.
struct BinBox {
  std::array<int32_t, 3> first;
  std::array<int32_t, 3> last;
};

struct BinGrid {
  std::array<BinAxis, 3> axes;
  uint32_t begin = 0;  // its points, in the index's columns
  uint32_t end = 0;
  uint32_t first_bin = 0;
  float row_height = 0;  // about three times the distance between neighbouring points
  bool has_subgrids = false;
  std::array<float, 4> lows{};  // these three repeat the axes, as vectors
  std::array<float, 4> bins_per_unit{};
  std::array<float, 4> last_bins{};

  // Chooses the bins, once the axes' bounds and the points' range are set. The bins fix the order in which
  // `within` lists cells, so another choice would change the results of scripts.
  void divide();
  [[nodiscard]] uint32_t most_bins() const;  // that `divide` can choose for so many points

  [[nodiscard]] uint32_t size() const { return end - begin; }
  [[nodiscard]] uint32_t bin_count() const { return axes[0].bins * axes[1].bins * axes[2].bins; }
  // The first bin of a row, among all of the index's bins.
  [[nodiscard]] uint32_t row(int32_t y, int32_t z) const {
    return first_bin + (z * axes[1].bins + y) * axes[0].bins;
  }
  // The bins that the box round `centre` touches.
  [[nodiscard, gnu::always_inline]] BinBox bins_near(const Position& centre, const Position& reach) const {
#ifdef __GNUC__
    // As `BinAxis::bin`, for all axes at once.
    using Floats [[gnu::vector_size(16)]] = float;
    using Ints [[gnu::vector_size(16)]] = int32_t;
    const auto bins_at = [&](float sign) {
      const Floats corner =
          Floats{centre[0], centre[1], centre[2], 0} + (Floats{reach[0], reach[1], reach[2], 0} * sign);
      const Floats place = (corner - std::bit_cast<Floats>(lows)) * std::bit_cast<Floats>(bins_per_unit);
      const auto last = std::bit_cast<Floats>(last_bins);
      const Floats capped = place < last ? place : last;
      const Ints bins = __builtin_convertvector(capped > 0 ? capped : Floats{}, Ints);
      return std::array{bins[0], bins[1], bins[2]};
    };
#else
    const auto bins_at = [&](float sign) {
      return std::array{axes[0].bin(centre[0] + (reach[0] * sign)),
                        axes[1].bin(centre[1] + (reach[1] * sign)),
                        axes[2].bin(centre[2] + (reach[2] * sign))};
    };
#endif
    return {bins_at(-1), bins_at(1)};
  }
  // Calls `visit(first_bin, end_bin)` for each row of those, in column order.
  template <typename Visit>
  void for_each_row_near(const Position& centre, float reach, Visit visit) const {
    const auto [first, last] = bins_near(centre, {reach, reach, reach});
    for (int32_t z = first[2]; z <= last[2]; ++z) {
      for (int32_t y = first[1]; y <= last[1]; ++y) visit(row(y, z) + first[0], row(y, z) + last[0] + 1);
    }
  }
  // Whether the box meets the bounds of the points. An axis that has no bins is not worth a test.
  [[nodiscard]] bool touches(const Position& centre, const Position& reach) const {
    const auto meets = [&](size_t i) {
      return centre[i] + reach[i] >= axes[i].low && centre[i] - reach[i] <= axes[i].high;
    };
    return meets(0) && meets(1) && (axes[2].bins == 1 || meets(2));
  }
  [[nodiscard]] bool is_one_place() const {
    return std::ranges::all_of(axes, [](const BinAxis& axis) { return axis.low == axis.high; });
  }
};

}  // namespace gai::runtime
