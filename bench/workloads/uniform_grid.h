// A uniform grid, rebuilt each step by a counting sort. Its bins are as wide as a query's radius, and it
// keeps positions in bin order, so a query reads three runs of memory, and neighbours can share one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "bench/workloads/geometry.h"
#include "bench/workloads/lanes.h"
#include "bench/workloads/workload.h"

namespace gai::bench {

class UniformGrid {
 public:
  // Positions outside the square from 0 to `width` go to the bins at its edge.
  UniformGrid(size_t count, float width, float radius)
      : radius_(radius),
        side_(static_cast<int>(width / radius) + 1),
        first_(static_cast<size_t>(side_) * side_ + 2),
        bin_(count),
        cell_(count),
        x_(count + kLanes),
        y_(count + kLanes) {}

  void rebuild(const Column& x, const Column& y) {
    std::ranges::fill(first_, 0);
    for (size_t i = 0; i < x.size(); ++i) bin_[i] = line_of(y[i]) * side_ + line_of(x[i]);
    for (const int bin : bin_) ++first_[bin + 2];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (size_t i = 0; i < x.size(); ++i) {
      const int entry = first_[bin_[i] + 1]++;
      cell_[entry] = static_cast<int>(i);
      x_[entry] = x[i];
      y_[entry] = y[i];
    }
  }

  int size() const { return static_cast<int>(cell_.size()); }
  int cell(int entry) const { return cell_[entry]; }
  Vec position(int entry) const { return {x_[entry], y_[entry]}; }

  // Entries that follow each other in a row of bins, one in each lane. Lanes from `count` up mean nothing.
  struct Batch {
    int first;
    int count;
    int row;
    Floats x;
    Floats y;
  };

  void each_batch(auto visit) const {
    for (int row = 0; row < side_; ++row) {
      const int end = first_[(row + 1) * side_];
      for (int first = first_[row * side_]; first < end; first += kLanes)
        visit(
            Batch{first, std::min(kLanes, end - first), row, load_lanes(&x_[first]), load_lanes(&y_[first])});
    }
  }

  // Another entry, as each of a batch sees it
  struct Other {
    int entry;
    Floats offset_x;
    Floats offset_y;
    Floats square;  // of the distance
    Ints is_near;
  };

  // Calls `visit` with each entry that may be within the radius of one in the batch.
  void each_near(const Batch& batch, auto visit) const {
    const Ints own = counting_from(batch.first);
    const float reach = radius_ * radius_;
    each_between(batch.row, x_[batch.first], x_[batch.first + batch.count - 1], [&](int entry) {
      const Floats offset_x = x_[entry] - batch.x;
      const Floats offset_y = y_[entry] - batch.y;
      const Floats square = offset_x * offset_x + offset_y * offset_y;
      visit(Other{entry, offset_x, offset_y, square, (square <= reach) & (own != entry)});
    });
  }

  // Calls `visit` with each cell within `range` of a place, which is at most the radius, and the square of
  // its distance.
  void each_within(Vec centre, float range, auto visit) const {
    each_between(line_of(centre.y), centre.x, centre.x, [&](int entry) {
      const Vec offset = position(entry) - centre;
      if (dot(offset, offset) <= range * range) visit(cell_[entry], dot(offset, offset));
    });
  }

 private:
  // The entries in the bins of a row from one place to another, and in all bins that touch those
  void each_between(int row, float from, float to, auto visit) const {
    const int left = std::max(line_of(from) - 1, 0);
    const int right = std::min(line_of(to) + 1, side_ - 1);
    for (int line = std::max(row - 1, 0), last = std::min(row + 1, side_ - 1); line <= last; ++line) {
      const int end = first_[line * side_ + right + 1];
      for (int entry = first_[line * side_ + left]; entry < end; ++entry) visit(entry);
    }
  }

  int line_of(float coordinate) const {
    return std::clamp(static_cast<int>(coordinate / radius_), 0, side_ - 1);
  }

  float radius_;
  int side_;
  std::vector<int> first_;
  std::vector<int> bin_;
  std::vector<int> cell_;
  Column x_;
  Column y_;
};

}  // namespace gai::bench
