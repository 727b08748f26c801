// Sorts the points of a SpatialIndex into bins. Every sort is stable, and every grid is a function of its
// points alone, so the order of the columns never depends on history.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <numeric>

#include "runtime/space/scan.h"
#include "runtime/space/spatial_index.h"

namespace gai::runtime {
namespace {

constexpr double kPointsPerBin = 1.5;
constexpr uint32_t kFewestForBins = 17;
constexpr double kMostBinsOnAnAxis = 1 << 20;
// A query pays for each row but not for each bin in it, so bins are narrow and rows are tall.
constexpr std::array<double, 3> kBinProportions = {1, 6, 6};

// Maps a float's bits to an int with the same order, and back. NaNs lie beyond the infinities.
int32_t flip_negative(int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

// The least and the greatest coordinate. It compares ints, because a search for the least float does not
// vectorise.
BinAxis span_of(const float* coordinates, uint32_t count) {
  int32_t low = INT32_MAX;
  int32_t high = INT32_MIN;
  for (uint32_t i = 0; i < count; ++i) {
    const int32_t key = flip_negative(std::bit_cast<int32_t>(coordinates[i]));
    low = std::min(low, key);
    high = std::max(high, key);
  }
  return {.low = std::bit_cast<float>(flip_negative(low)), .high = std::bit_cast<float>(flip_negative(high))};
}

bool fits_a_grid(float coordinate) { return std::abs(coordinate) <= kFarthestBinned; }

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

class SpatialIndex::Builder {
 public:
  Builder(SpatialIndex& index, const PointColumns& points)
      : index_(index),
        points_(points),
        total_(static_cast<uint32_t>(points.count)),
        dimensions_(points.z == nullptr ? 2 : 3) {}

  void build() {
    size_columns();
    Source source = {points_.x, points_.y, points_.z};
    BinGrid grid;
    uint32_t findable = total_;
    if (points_.stride == 1 && measure(source, total_, grid)) {
      grid.end = total_;
      std::iota(index_.unsorted_items_.begin(), index_.unsorted_items_.end(), 0);
    } else {
      source = unsorted();
      grid.end = gather_binnable();
      findable = append_far_points(grid.end);
      measure(source, grid.end, grid);
    }
    if (grid.end > 0) sort(source, grid);
    for (size_t i = 0; i < index_.grids_.size(); ++i) split_crowded_bins(index_.grids_[i]);
    index_.binned_ = grid.end;
    index_.count_ = findable;
  }

 private:
  using Source = std::array<const float*, 3>;

  void size_columns() {
    for (size_t axis = 0; axis < dimensions_; ++axis) index_.coordinates_[axis].resize(total_ + kScanLanes);
    index_.items_.resize(total_ + kScanLanes);
    index_.bin_of_.resize(total_);
    index_.unsorted_.resize(dimensions_ * total_);
    index_.unsorted_items_.resize(total_);
  }

  [[nodiscard]] float* unsorted(size_t axis) const { return index_.unsorted_.data() + axis * total_; }
  [[nodiscard]] Source unsorted() const { return {unsorted(0), unsorted(1), unsorted(2)}; }

  [[nodiscard]] Position input(uint32_t item) const {
    const size_t at = item * points_.stride;
    return {points_.x[at], points_.y[at], dimensions_ == 3 ? points_.z[at] : 0};
  }

  // Sets the grid's bounds. Returns false if a point is too far out, or NaN.
  bool measure(const Source& source, uint32_t count, BinGrid& grid) const {
    for (size_t axis = 0; axis < dimensions_; ++axis) {
      grid.axes[axis] = span_of(source[axis], count);
      if (!fits_a_grid(grid.axes[axis].low) || !fits_a_grid(grid.axes[axis].high)) return false;
    }
    return true;
  }

  uint32_t gather_binnable() {
    uint32_t count = 0;
    for (uint32_t item = 0; item < total_; ++item) {
      const Position point = input(item);
      if (!std::ranges::all_of(point, fits_a_grid)) continue;
      for (size_t axis = 0; axis < dimensions_; ++axis) unsorted(axis)[count] = point[axis];
      index_.unsorted_items_[count++] = static_cast<int32_t>(item);
    }
    return count;
  }

  uint32_t append_far_points(uint32_t end) {
    for (uint32_t item = 0; item < total_ && end < total_; ++item) {
      const Position point = input(item);
      if (std::ranges::all_of(point, fits_a_grid)) continue;
      if (std::ranges::any_of(point, [](float coordinate) { return std::isnan(coordinate); })) continue;
      for (size_t axis = 0; axis < dimensions_; ++axis) index_.coordinates_[axis][end] = point[axis];
      index_.items_[end++] = static_cast<int32_t>(item);
    }
    return end;
  }

  void assign_bins(const Source& source, const BinGrid& grid) {
    const uint32_t count = grid.end - grid.begin;
    uint32_t* bin_of = index_.bin_of_.data();
    std::fill_n(bin_of, count, 0);
    for (size_t i = dimensions_; i-- > 0;) {
      const BinAxis axis = grid.axes[i];
      const float* coordinates = source[i];
      for (uint32_t at = 0; at < count; ++at) bin_of[at] = bin_of[at] * axis.bins + axis.bin(coordinates[at]);
    }
  }

  // Adds a measured grid, and moves its points from `source` to its part of the columns.
  void sort(const Source& source, BinGrid grid) {
    const uint32_t count = grid.end - grid.begin;
    grid.row_height = divide_into_bins(grid.axes, count);
    index_.finest_spacing_ = std::min(index_.finest_spacing_, grid.row_height);
    grid.first_bin = static_cast<uint32_t>(index_.starts_.size());
    const uint32_t bins = grid.bin_count();
    // The number of bins varies as points move, so leave room for the most that there can be.
    if (index_.starts_.capacity() <= total_) index_.starts_.reserve(size_t{total_} * 3 / 2 + 1);
    index_.starts_.resize(grid.first_bin + bins + 1);
    assign_bins(source, grid);

    // Each bin's cursor begins in the next bin's entry, where it ends up as that bin's start.
    uint32_t* cursors = index_.starts_.data() + grid.first_bin + 1;
    uint32_t* bin_of = index_.bin_of_.data();
    for (uint32_t at = 0; at < count; ++at) ++cursors[bin_of[at]];
    uint32_t start = index_.starts_[grid.first_bin] = grid.begin;
    uint32_t fullest = 0;
    for (uint32_t bin = 0; bin < bins; ++bin) {
      const uint32_t size = cursors[bin];
      fullest = std::max(fullest, size);
      cursors[bin] = start;
      start += size;
    }
    uint32_t* destinations = bin_of;
    for (uint32_t at = 0; at < count; ++at) destinations[at] = cursors[bin_of[at]]++;
    scatter(index_.unsorted_items_.data(), count, index_.items_.data());
    for (size_t axis = 0; axis < dimensions_; ++axis) {
      scatter(source[axis], count, index_.coordinates_[axis].data());
    }

    grid.has_subgrids = bins > 1 && fullest > kCrowdedBin;
    index_.grids_.push_back(grid);
  }

  template <typename T>
  void scatter(const T* from, uint32_t count, T* column) const {
    const uint32_t* destinations = index_.bin_of_.data();
    for (uint32_t at = 0; at < count; ++at) column[destinations[at]] = from[at];
  }

  // `grid` is a copy, because this adds to the vector that it came from.
  void split_crowded_bins(const BinGrid grid) {
    if (!grid.has_subgrids) return;
    index_.subgrids_.reserve(index_.starts_.capacity());
    index_.subgrids_.resize(index_.starts_.size());
    for (uint32_t bin = grid.first_bin; bin < grid.first_bin + grid.bin_count(); ++bin) {
      BinGrid subgrid = {.begin = index_.starts_[bin], .end = index_.starts_[bin + 1]};
      const uint32_t count = subgrid.end - subgrid.begin;
      if (count <= kCrowdedBin) continue;
      for (size_t axis = 0; axis < dimensions_; ++axis) {
        std::copy_n(index_.coordinates_[axis].data() + subgrid.begin, count, unsorted(axis));
      }
      std::copy_n(index_.items_.data() + subgrid.begin, count, index_.unsorted_items_.data());
      index_.subgrids_[bin] = static_cast<uint32_t>(index_.grids_.size());
      measure(unsorted(), count, subgrid);
      sort(unsorted(), subgrid);
    }
  }

  SpatialIndex& index_;
  const PointColumns& points_;
  uint32_t total_;
  size_t dimensions_;
};

SpatialIndex::SpatialIndex(std::pmr::memory_resource* memory)
    : coordinates_{std::pmr::vector<float>(memory), std::pmr::vector<float>(memory),
                   std::pmr::vector<float>(memory)},
      items_(memory),
      grids_(memory),
      starts_(memory),
      subgrids_(memory),
      bin_of_(memory),
      unsorted_(memory),
      unsorted_items_(memory) {}

void SpatialIndex::rebuild(const PointColumns& points) {
  // Queries see nothing until the builder sets these again, as its last step.
  binned_ = count_ = 0;
  flat_ = points.z == nullptr;
  finest_spacing_ = FLT_MAX;
  grids_.clear();
  starts_.clear();
  if (points.count > 0) Builder(*this, points).build();
}

}  // namespace gai::runtime
