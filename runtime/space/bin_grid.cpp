#include "runtime/space/bin_grid.h"

#include <cfloat>

namespace gai::runtime {
namespace {

constexpr double kPointsPerBin = 1.5;
constexpr uint32_t kFewestForBins = 17;
constexpr double kMostBinsOnAnAxis = 1 << 20;
// A query pays for each row but not for each bin in it, so bins are narrow and rows are tall.
constexpr std::array<double, 3> kBinProportions = {1, 6, 6};

// Finds by bisection the smallest bins of which there are not too many. Returns a row's height, or FLT_MAX.
float divide_into_bins(std::array<BinAxis, 3>& axes, uint32_t points) {
  std::array<double, 3> extents{};
  for (size_t i = 0; i < axes.size(); ++i) {
    const double extent = double{axes[i].high} - axes[i].low;
    extents[i] = extent < kFinestDifference ? 0 : extent / kBinProportions[i];
  }
  double coarse = std::ranges::max(extents);
  if (coarse == 0 || points < kFewestForBins) return FLT_MAX;

  const auto bins_along = [&](size_t axis, double size) {
    return static_cast<int32_t>(std::clamp(extents[axis] / size, 1.0, kMostBinsOnAnAxis));
  };
  const double wanted = points / kPointsPerBin;
  double fine = coarse / wanted;
  for (int step = 0; step < 9; ++step) {
    const double size = std::sqrt(fine * coarse);
    const double bins = 1.0 * bins_along(0, size) * bins_along(1, size) * bins_along(2, size);
    (bins > wanted ? fine : coarse) = size;
  }
  for (size_t i = 0; i < axes.size(); ++i) {
    BinAxis& axis = axes[i];
    const double extent = double{axis.high} - axis.low;
    axis.bins = bins_along(i, coarse);
    axis.width = static_cast<float>(extent / axis.bins);
    axis.bins_per_unit = axis.bins == 1 ? 0 : static_cast<float>(axis.bins / extent);
  }
  return static_cast<float>(coarse * kBinProportions[1]);
}

}  // namespace

uint32_t BinGrid::most_bins() const { return static_cast<uint32_t>(size() / kPointsPerBin) + 1; }

void BinGrid::divide() {
  row_height = divide_into_bins(axes, size());
  for (size_t i = 0; i < axes.size(); ++i) {
    lows[i] = axes[i].low;
    bins_per_unit[i] = axes[i].bins_per_unit;
    last_bins[i] = static_cast<float>(axes[i].bins - 1);
  }
}

}  // namespace gai::runtime
