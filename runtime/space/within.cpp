// Range queries: find the runs of the columns that a ball's box touches, and scan them in column order.
#include <algorithm>
#include <utility>

#include "runtime/abi/squares.h"
#include "runtime/space/scan.h"
#include "runtime/space/spatial_index.h"

namespace gai::runtime {

RingScan SpatialIndex::scan_of(float inner_square, float radius, size_t spacing) const {
  return {.coordinates = {coordinates_[0].data(), coordinates_[1].data(),
                          flat_ ? nullptr : coordinates_[2].data()},
          .items = items_.data(),
          .centres = nullptr,
          .ends = nullptr,
          .inner_square = inner_square,
          .outer_square = abi::greatest_square_within(radius),
          .spacing = spacing};
}

class SpatialIndex::RangeQuery {
 public:
  // NOLINTNEXTLINE(*-member-init): only the first `count_` segments are read
  RangeQuery(const SpatialIndex& index, const Position& centre, float inner_square, float radius,
             int32_t skip)
      : index_(index),
        scan_(index.scan_of(inner_square, radius, 0)),
        centre_{index.project(centre), skip},
        reach_(reach_of(radius)) {}

  [[gnu::always_inline]] size_t run(int32_t* out, size_t spacing = 0) {
    if (index_.count_ == 0 || scan_.outer_square < 0) return 0;
    scan_.spacing = spacing;
    scan_.centres = &centre_;
    scan_.ends = &out_;
    out_ = out;
    if (!stays_among_bins(centre_.place, reach_)) {
      add_run(0, index_.count_);
    } else if (index_.binned_ > 0) {
      visit(index_.grids_.front());
    }
    scan();
    return out_ - out;
  }

 private:
  void visit(const BinGrid& grid) {
    const uint32_t* starts = index_.starts_.data();
    grid.for_each_row_near(centre_.place, reach_, [&](uint32_t first, uint32_t end) {
      if (grid.has_subgrids && starts[end] - starts[first] > kShortRun) {
        visit_crowded(first, end);
      } else {
        add_run(starts[first], starts[end]);
      }
    });
  }

  [[gnu::noinline]] void visit_crowded(uint32_t first_bin, uint32_t end_bin) {
    const uint32_t* starts = index_.starts_.data();
    uint32_t begin = starts[first_bin];
    for (uint32_t bin = first_bin; bin < end_bin; ++bin) {
      if (starts[bin + 1] - starts[bin] <= kCrowdedBin) continue;
      add_run(begin, starts[bin]);
      begin = starts[bin + 1];
      const BinGrid& subgrid = index_.grids_[index_.subgrids_[bin]];
      if (touches(subgrid)) visit(subgrid);
    }
    add_run(begin, starts[end_bin]);
  }

  [[nodiscard]] bool touches(const BinGrid& grid) const {
    for (size_t i = 0; i < grid.axes.size(); ++i) {
      const float centre = centre_.place[i];
      if (centre + reach_ < grid.axes[i].low || centre - reach_ > grid.axes[i].high) return false;
    }
    return true;
  }

  // Most runs fit in two segments, so the CPU seldom mispredicts the loop's end.
  void add_run(uint32_t begin, uint32_t end) {
    do {
      if (count_ + 2 > segments_.size()) scan();
      count_ = add_two_segments(segments_.data() + count_, begin, std::min(end - begin, 2 * kScanLanes), 0) -
               segments_.data();
      begin += 2 * kScanLanes;
    } while (begin < end);
  }

  void scan() { scan_.run({segments_.data(), std::exchange(count_, 0)}, out_); }

  const SpatialIndex& index_;
  RingScan scan_;
  ScanCentre centre_;
  float reach_;
  std::array<Segment, 32> segments_;
  size_t count_ = 0;
  int32_t* out_ = nullptr;
};

size_t SpatialIndex::within(const Position& centre, float radius, int32_t skip, int32_t* out) const {
  return RangeQuery(*this, centre, -1, radius, skip).run(out);
}

size_t SpatialIndex::within_placed(const Position& centre, float radius, int32_t skip, int32_t* out) const {
  return RangeQuery(*this, centre, -1, radius, skip).run(out, buffer_size());
}

size_t SpatialIndex::between(const Position& centre, float inner, float outer, int32_t skip,
                             int32_t* out) const {
  return RangeQuery(*this, centre, abi::greatest_square_within(inner), outer, skip).run(out);
}

size_t SpatialIndex::count_near(const Position& centre, float radius) const {
  const Position place = project(centre);
  if (binned_ == 0 || !stays_among_bins(place, reach_of(radius))) return count_;
  size_t count = 0;
  grids_.front().for_each_row_near(
      place, reach_of(radius), [&](uint32_t first, uint32_t end) { count += starts_[end] - starts_[first]; });
  return count;
}

bool Rings::advance(float limit, size_t most) {
  count_ = 0;
  while (count_ == 0 && radius_ < limit) {
    const float inner = radius_;
    const float reached = inner < 0 ? index_->nearest(centre_, skip_).distance : inner;
    radius_ = std::min(limit, std::max(2 * reached, index_->finest_spacing_));
    is_crowded_ = index_->count_ > most && index_->count_near(centre_, radius_) > most;
    if (is_crowded_) return false;
    count_ = index_->between(centre_, inner, radius_, skip_, buffer_);
    // With at most one item left, a single last ring will do.
    seen_ += count_;
    if (count_ == 0 && seen_ + 1 >= index_->count_) {
      count_ = index_->between(centre_, radius_, limit, skip_, buffer_);
      radius_ = limit;
    }
  }
  return count_ > 0;
}

}  // namespace gai::runtime
