// Sorts the points of a SpatialIndex into bins. Every sort is stable, and every grid is a function of its
// points alone, so the order of the columns depends neither on history nor on threads.
//
// A large grid is sorted by several tasks, each of which owns a band of its bins. Small subgrids are a task's
// work in batches. A grid uses only its own range of the working space, so tasks share nothing that they
// write.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <numeric>
#include <ranges>

#include "runtime/space/scan.h"
#include "runtime/space/spatial_index.h"
#include "runtime/space/wide_vectors.h"

namespace gai::runtime {
namespace {

// Each band reads the bins of all points to find its own, so more of them would gain little.
constexpr size_t kMostBands = 8;
constexpr uint32_t kFewestInBand = 4096;

// Maps a float's bits to an int with the same order, and back. NaNs lie beyond the infinities.
int32_t flip_negative(int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

// The least and the greatest of some coordinates. They are ints, because a search for the least float does
// not vectorise.
struct Extremes {
  int32_t low = INT32_MAX;
  int32_t high = INT32_MIN;

  [[nodiscard]] BinAxis axis() const {
    return {.low = std::bit_cast<float>(flip_negative(low)),
            .high = std::bit_cast<float>(flip_negative(high))};
  }
};

// `Stride` is a size_t, or a constant, with which the loop vectorises.
template <typename Stride>
Extremes copy_strided(const float* from, Stride stride, size_t count, float* to) {
  Extremes extremes;
  for (size_t i = 0; i < count; ++i) {
    const float coordinate = to[i] = from[i * stride];
    const int32_t key = flip_negative(std::bit_cast<int32_t>(coordinate));
    extremes.low = std::min(extremes.low, key);
    extremes.high = std::max(extremes.high, key);
  }
  return extremes;
}

Extremes copy_coordinates(const float* from, size_t stride, size_t count, float* to) {
  Extremes extremes;
  with_wide_vectors([&] {
    switch (stride) {
      case 1: extremes = copy_strided(from, std::integral_constant<size_t, 1>(), count, to); break;
      case 2: extremes = copy_strided(from, std::integral_constant<size_t, 2>(), count, to); break;
      default: extremes = copy_strided(from, stride, count, to);
    }
  });
  return extremes;
}

bool fits_a_grid(float coordinate) { return std::abs(coordinate) <= kFarthestBinned; }

size_t bands_for(const BinGrid& grid, const Jobs& jobs) {
  return std::clamp<size_t>(grid.size() / kFewestInBand, 1, std::min<size_t>(jobs.workers, kMostBands));
}

}  // namespace

class SpatialIndex::Builder {
 public:
  Builder(SpatialIndex& index, const PointColumns& points)
      : index_(index),
        points_(points),
        total_(static_cast<uint32_t>(points.count)),
        dimensions_(points.z == nullptr ? 2 : 3) {}

  void build(const Jobs& jobs) {
    size_columns(jobs);
    BinGrid grid{.end = total_};
    uint32_t findable = total_;
    take_points(points_, nullptr, grid, jobs);
    if (!std::ranges::all_of(
            grid.axes, [](const BinAxis& axis) { return fits_a_grid(axis.low) && fits_a_grid(axis.high); })) {
      grid.end = append_points(0, true);
      findable = append_points(grid.end, false);
      take_sorted_points(grid, jobs);
    }
    if (grid.end > 0) {
      sort(add_grid(grid), jobs);
      split_crowded_bins(jobs);
    }
    for (const BinGrid& each : index_.grids_)
      index_.finest_spacing_ = std::min(index_.finest_spacing_, each.row_height);
    index_.binned_ = grid.end;
    index_.count_ = findable;
  }

 private:
  // Some of a grid's bins, and where their points go in the columns.
  struct Band {
    uint32_t first_bin;
    uint32_t end_bin;
    uint32_t begin;
  };

  void size_columns(const Jobs& jobs) {
    for (size_t axis = 0; axis < dimensions_; ++axis) index_.coordinates_[axis].resize(total_ + kScanLanes);
    index_.items_.resize(total_ + kScanLanes);
    index_.bin_of_.resize(total_);
    if (jobs.workers > 1) index_.in_band_.resize(total_ + kMostBands);
    index_.unsorted_.resize(dimensions_ * total_);
    index_.unsorted_items_.resize(total_);
  }

  [[nodiscard]] float* unsorted(size_t axis) const { return index_.unsorted_.data() + axis * total_; }

  // Copies the grid's range of the points to the working space, and sets its bounds. Without `items`, each
  // point's item is its number.
  void take_points(const PointColumns& points, const int32_t* items, BinGrid& grid, const Jobs& jobs) const {
    const std::array columns = {points.x, points.y, points.z};
    const size_t parts = bands_for(grid, jobs);
    std::array<std::array<Extremes, 3>, kMostBands> found;
    run_tasks(jobs, parts, [&](size_t part) {
      const uint32_t first = grid.begin + start_of_part(grid.size(), parts, part);
      const uint32_t count = grid.begin + start_of_part(grid.size(), parts, part + 1) - first;
      for (size_t axis = 0; axis < dimensions_; ++axis) {
        found[part][axis] = copy_coordinates(columns[axis] + first * points.stride, points.stride, count,
                                             unsorted(axis) + first);
      }
      int32_t* to = index_.unsorted_items_.data() + first;
      if (items == nullptr) return std::iota(to, to + count, static_cast<int32_t>(first));
      std::copy_n(items + first, count, to);
    });
    for (size_t axis = 0; axis < dimensions_; ++axis) {
      Extremes all;
      for (const auto& part : std::span(found).first(parts))
        all = {std::min(all.low, part[axis].low), std::max(all.high, part[axis].high)};
      grid.axes[axis] = all.axis();
    }
  }

  void take_sorted_points(BinGrid& grid, const Jobs& jobs) const {
    const auto& [x, y, z] = index_.coordinates_;
    take_points({x.data(), y.data(), z.data()}, index_.items_.data(), grid, jobs);
  }

  // Appends to the columns either the points that fit a grid, or those that are too far out. NaNs are
  // neither.
  uint32_t append_points(uint32_t end, bool fitting) {
    for (uint32_t item = 0; item < total_; ++item) {
      const Position point = {unsorted(0)[item], unsorted(1)[item], dimensions_ == 3 ? unsorted(2)[item] : 0};
      if (std::ranges::all_of(point, fits_a_grid) != fitting) continue;
      if (std::ranges::any_of(point, [](float coordinate) { return std::isnan(coordinate); })) continue;
      for (size_t axis = 0; axis < dimensions_; ++axis) index_.coordinates_[axis][end] = point[axis];
      index_.items_[end++] = static_cast<int32_t>(item);
    }
    return end;
  }

  // Makes room for the most bins that the grid can have, so that sorting it allocates nothing.
  BinGrid& add_grid(BinGrid grid) {
    grid.first_bin = bins_;
    bins_ += grid.most_bins() + 1;
    if (index_.starts_.size() < bins_) index_.starts_.resize(bins_);
    return index_.grids_.emplace_back(grid);
  }

  void assign_bins(const BinGrid& grid, size_t first, size_t end) const {
    uint32_t* bin_of = index_.bin_of_.data();
    const auto [x, y, z] = grid.axes;
    const float* xs = unsorted(0);
    const float* ys = unsorted(1);
    const float* zs = unsorted(2);
    with_wide_vectors([=, x = x, y = y, z = z] {
      for (size_t at = first; at < end; ++at) bin_of[at] = y.bin(ys[at]) * x.bins + x.bin(xs[at]);
      if (z.bins == 1) return;
      for (size_t at = first; at < end; ++at) bin_of[at] += z.bin(zs[at]) * y.bins * x.bins;
    });
  }

  // Moves a measured grid's points from the working space to their bins.
  void sort(BinGrid& grid, const Jobs& jobs) const {
    grid.divide();
    index_.starts_[grid.first_bin] = grid.begin;
    if (grid.bin_count() == 1) return fill_only_bin(grid);
    const size_t bands = bands_for(grid, jobs);
    run_tasks(jobs, bands, [&](size_t part) {
      assign_bins(grid, grid.begin + start_of_part(grid.size(), bands, part),
                  grid.begin + start_of_part(grid.size(), bands, part + 1));
    });
    std::array<uint32_t, kMostBands> fullest{};
    if (bands == 1) {
      fullest[0] = fill_bins(grid, {0, grid.bin_count(), grid.begin}, std::views::iota(grid.begin, grid.end));
    } else {
      run_tasks(jobs, bands, [&](size_t band) { fullest[band] = sort_band(grid, bands, band); });
    }
    grid.has_subgrids = std::ranges::max(fullest) > kCrowdedBin;
  }

  void fill_only_bin(const BinGrid& grid) const {
    index_.starts_[grid.first_bin + 1] = grid.end;
    for (size_t axis = 0; axis < dimensions_; ++axis)
      std::copy_n(unsorted(axis) + grid.begin, grid.size(), &index_.coordinates_[axis][grid.begin]);
    std::copy_n(&index_.unsorted_items_[grid.begin], grid.size(), &index_.items_[grid.begin]);
  }

  [[nodiscard]] uint32_t sort_band(const BinGrid& grid, size_t bands, size_t number) const {
    const uint32_t first = start_of_part(grid.bin_count(), bands, number);
    const uint32_t end = start_of_part(grid.bin_count(), bands, number + 1);
    const uint32_t* bin_of = index_.bin_of_.data();
    uint32_t begin = grid.begin;
    for (const uint32_t bin : std::span(bin_of + grid.begin, grid.size())) begin += uint32_t{bin < first};
    // The loop writes one entry past its list, so the bands' lists lie one apart.
    uint32_t* const list = index_.in_band_.data() + begin + number;
    uint32_t* next = list;
    for (const uint32_t at : std::views::iota(grid.begin, grid.end)) {
      *next = at;
      next += uint32_t{bin_of[at] - first < end - first};
    }
    return fill_bins(grid, {first, end, begin}, std::span(list, next));
  }

  // A counting sort of `points`, which are all those of the band. Returns the size of its fullest bin.
  template <typename Points>
  [[nodiscard]] uint32_t fill_bins(const BinGrid& grid, const Band band, const Points points) const {
    // Each bin's cursor begins in the next bin's entry, where it ends up as that bin's start.
    uint32_t* cursors = index_.starts_.data() + grid.first_bin + 1;
    const uint32_t* bin_of = index_.bin_of_.data();
    std::fill(cursors + band.first_bin, cursors + band.end_bin, 0);
    for (const uint32_t at : points) ++cursors[bin_of[at]];
    uint32_t start = band.begin;
    uint32_t fullest = 0;
    for (uint32_t bin = band.first_bin; bin < band.end_bin; ++bin) {
      const uint32_t size = cursors[bin];
      fullest = std::max(fullest, size);
      cursors[bin] = start;
      start += size;
    }
    // Only the items are scattered, because random writes cost more than random reads.
    int32_t* items = index_.items_.data();
    for (const uint32_t at : points) items[cursors[bin_of[at]]++] = static_cast<int32_t>(at);
    gather_points(band.begin, start);
    return fullest;
  }

  // The range of `items_` holds places in the working space. Fetches the points from those.
  void gather_points(size_t begin, size_t end) const {
    int32_t* items = index_.items_.data();
    for (size_t axis = 0; axis < dimensions_; ++axis) {
      const float* from = unsorted(axis);
      float* to = index_.coordinates_[axis].data();
      for (size_t at = begin; at < end; ++at) to[at] = from[items[at]];
    }
    const int32_t* from = index_.unsorted_items_.data();
    for (size_t at = begin; at < end; ++at) items[at] = from[items[at]];
  }

  // Gives each crowded bin a grid of its own, one level of grids after another.
  void split_crowded_bins(const Jobs& jobs) {
    for (size_t parent = 0; parent < index_.grids_.size();) {
      const size_t level = index_.grids_.size();
      for (; parent < level; ++parent) add_subgrids(index_.grids_[parent]);
      sort_subgrids(std::span(index_.grids_).subspan(level), jobs);
    }
  }

  // `grid` is a copy, because this adds to the vector that it came from.
  void add_subgrids(const BinGrid grid) {
    if (!grid.has_subgrids) return;
    if (index_.subgrids_.size() < bins_) index_.subgrids_.resize(bins_);
    for (uint32_t bin = grid.first_bin, end = bin + grid.bin_count(); bin < end; ++bin) {
      if (index_.starts_[bin + 1] - index_.starts_[bin] <= kCrowdedBin) continue;
      index_.subgrids_[bin] = static_cast<uint32_t>(index_.grids_.size());
      add_grid({.begin = index_.starts_[bin], .end = index_.starts_[bin + 1]});
    }
  }

  void sort_subgrids(std::span<BinGrid> grids, const Jobs& jobs) const {
    const auto sort_again = [&](BinGrid& grid, const Jobs& helpers) {
      take_sorted_points(grid, helpers);
      sort(grid, helpers);
    };
    size_t in_small_grids = 0;
    for (BinGrid& grid : grids) {
      if (bands_for(grid, jobs) > 1) {
        sort_again(grid, jobs);
      } else {
        in_small_grids += grid.size();
      }
    }
    const size_t batches = std::min(grids.size(), in_small_grids / kFewestInBand + 1);
    run_tasks(jobs, batches, [&](size_t batch) {
      const uint32_t end = start_of_part(grids.size(), batches, batch + 1);
      for (uint32_t i = start_of_part(grids.size(), batches, batch); i < end; ++i) {
        if (bands_for(grids[i], jobs) == 1) sort_again(grids[i], {});
      }
    });
  }

  SpatialIndex& index_;
  const PointColumns& points_;
  uint32_t total_;
  size_t dimensions_;
  uint32_t bins_ = 0;  // entries of `starts_` that are given out
};

SpatialIndex::SpatialIndex(std::pmr::memory_resource* memory)
    : coordinates_{std::pmr::vector<float>(memory), std::pmr::vector<float>(memory),
                   std::pmr::vector<float>(memory)},
      items_(memory),
      grids_(memory),
      starts_(memory),
      subgrids_(memory),
      bin_of_(memory),
      in_band_(memory),
      unsorted_(memory),
      unsorted_items_(memory) {}

void SpatialIndex::rebuild(const PointColumns& points, const Jobs& jobs) {
  // Queries see nothing until the builder sets these again, as its last step.
  binned_ = count_ = 0;
  flat_ = points.z == nullptr;
  finest_spacing_ = FLT_MAX;
  grids_.clear();
  if (points.count > 0) Builder(*this, points).build(jobs);
}

}  // namespace gai::runtime
