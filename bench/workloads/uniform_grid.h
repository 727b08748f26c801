// A uniform grid, rebuilt each step by a counting sort. Its bins are as wide as a query's radius, and it
// keeps positions in bin order, so a query reads three runs of memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "bench/workloads/geometry.h"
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
        x_(count),
        y_(count),
        found_(count) {}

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

  // Calls `visit` with the other entries within the radius. They are gathered first, which needs no branch.
  void each_near(int entry, auto visit) {
    const Vec centre = position(entry);
    const int column = line_of(centre.x);
    const int row = line_of(centre.y);
    const int left = std::max(column - 1, 0);
    const int right = std::min(column + 1, side_ - 1);
    const float reach = radius_ * radius_;
    int count = 0;
    for (int line = std::max(row - 1, 0), last = std::min(row + 1, side_ - 1); line <= last; ++line) {
      for (int other = first_[line * side_ + left], end = first_[line * side_ + right + 1]; other < end;
           ++other) {
        const Vec offset = position(other) - centre;
        found_[count] = other;
        count += (dot(offset, offset) <= reach) & (other != entry);
      }
    }
    for (int k = 0; k < count; ++k) visit(found_[k]);
  }

 private:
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
  std::vector<int> found_;
};

}  // namespace gai::bench
