// The nearest point, by branch and bound: go outward from the centre's bin along each axis, and stop where
// a bin is farther away than the best point so far.
#include <algorithm>
#include <bit>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

class SpatialIndex::NearestQuery {
 public:
  NearestQuery(const SpatialIndex& index, const Position& centre, int32_t skip,
               std::span<const uint8_t> hidden)
      : index_(index), centre_(index.project(centre)), skip_(skip), hidden_(hidden) {}

  Nearest run() {
    if (index_.binned_ > 0 && stays_among_bins(centre_, 0)) visit(index_.grids_.front());
    if (!stays_among_bins(centre_, best_.distance)) test_points(0, index_.count_);
    return {best_.item, best_.distance, tested_};
  }

 private:
  void visit(const BinGrid& grid) {
    if (grid.is_one_place()) {
      // All its points tie and are in item order, so the answer is one of the first two: at most one is
      // skipped, unless some are hidden.
      test_points(grid.begin, !hidden_.empty() ? grid.end : std::min(grid.end, grid.begin + 2));
      return;
    }
    if (!grid.has_subgrids && finds_answer_nearby(grid)) return;
    const double x_square = square_to_span(grid, 0);
    const double y_square = square_to_span(grid, 1);
    go_outward(grid, 2, x_square + y_square, [&](int32_t z, double z_square) {
      go_outward(grid, 1, x_square + z_square,
                 [&](int32_t y, double square) { visit_row(grid, grid.row(y, z), z_square + square); });
    });
  }

  // Among evenly spread points a small box nearly always holds the answer, and takes few branches to search.
  bool finds_answer_nearby(const BinGrid& grid) {
    const float radius = std::min(best_.distance, grid.row_height * 0.4F);
    grid.for_each_row_near(centre_, reach_of(radius), [&](uint32_t first, uint32_t end) {
      test_points(index_.starts_[first], index_.starts_[end]);
    });
    return best_.distance <= radius;
  }

  [[nodiscard]] double square_to_span(const BinGrid& grid, size_t i) const {
    const double gap = double{centre_[i]} - std::clamp(centre_[i], grid.axes[i].low, grid.axes[i].high);
    return gap * gap;
  }

  // `other_axes` is the least that the other axes add to a squared distance.
  template <typename Visit>
  void go_outward(const BinGrid& grid, size_t i, double other_axes, Visit visit_bin) {
    const BinAxis& axis = grid.axes[i];
    const int32_t home = axis.bin(centre_[i]);
    const auto try_bin = [&](int32_t bin) {
      if (bin < 0 || bin >= axis.bins) return false;
      const double gap = axis.gap(centre_[i], bin);
      if (gap * gap + other_axes > square_bound_) return false;
      visit_bin(bin, gap * gap);
      return true;
    };
    bool up = try_bin(home);
    bool down = up;
    for (int32_t step = 1; up || down; ++step) {
      up = up && try_bin(home + step);
      down = down && try_bin(home - step);
    }
  }

  // Steps from occupied bin to occupied bin by way of the points, so that empty bins cost nothing.
  void visit_row(const BinGrid& grid, uint32_t row, double other_axes) {
    const BinAxis& axis = grid.axes[0];
    const uint32_t* starts = index_.starts_.data() + row;
    const float* xs = index_.coordinates_[0].data();
    const auto try_bin = [&](int32_t bin) {
      const double gap = axis.gap(centre_[0], bin);
      if (gap * gap + other_axes > square_bound_) return false;
      if (grid.has_subgrids && starts[bin + 1] - starts[bin] > kCrowdedBin) {
        visit(index_.grids_[index_.subgrids_[row + bin]]);
      } else {
        test_points(starts[bin], starts[bin + 1]);
      }
      return true;
    };
    const uint32_t home = starts[axis.bin(centre_[0])];
    for (uint32_t at = home; at < starts[axis.bins];) {
      const int32_t bin = axis.bin(xs[at]);
      if (!try_bin(bin)) break;
      at = starts[bin + 1];
    }
    for (uint32_t at = home; at > starts[0];) {
      const int32_t bin = axis.bin(xs[at - 1]);
      if (!try_bin(bin)) break;
      at = starts[bin];
    }
  }

  // Distances order as their bits do, with NaNs last. With the item in the low half, one integer comparison
  // also breaks ties.
  void test_points(uint32_t begin, uint32_t end) {
    tested_ += end - begin;
    uint64_t best =
        uint64_t{std::bit_cast<uint32_t>(best_.distance)} << 32 | static_cast<uint32_t>(best_.item);
    for (uint32_t at = begin; at < end; ++at) {
      const Position point = {index_.coordinates_[0][at], index_.coordinates_[1][at],
                              index_.flat_ ? 0 : index_.coordinates_[2][at]};
      const int32_t item = index_.items_[at];
      if (!hidden_.empty() && hidden_[item] != 0) continue;
      const uint64_t distance = std::bit_cast<uint32_t>(distance_between(point, centre_));
      const uint64_t skip_mask = -static_cast<uint64_t>(item == skip_);
      best = std::min(best, distance << 32 | static_cast<uint32_t>(item) | skip_mask);
    }
    best_ = {static_cast<int32_t>(best), std::bit_cast<float>(static_cast<uint32_t>(best >> 32))};
    const double reach = reach_of(best_.distance);
    square_bound_ = reach * reach;
  }

  const SpatialIndex& index_;
  Position centre_;
  int32_t skip_;
  std::span<const uint8_t> hidden_;
  Nearest best_;
  int64_t tested_ = 0;
  double square_bound_ = INFINITY;  // no point with a greater squared distance can win
};

SpatialIndex::Nearest SpatialIndex::nearest(const Position& centre, int32_t skip,
                                            std::span<const uint8_t> hidden) const {
  return NearestQuery(*this, centre, skip, hidden).run();
}

}  // namespace gai::runtime
