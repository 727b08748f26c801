#include "runtime/space/range_search.h"

#include <algorithm>

#include "runtime/abi/squares.h"
#include "runtime/space/wide_vectors.h"
#include "runtime/values/prefetch.h"

namespace gai::runtime {
namespace {

// A BinBox for each query of a batch, by axis.
struct BatchBins {
  std::array<std::array<int32_t, RangeSearch::kBatchSize>, 3> first;
  std::array<std::array<int32_t, RangeSearch::kBatchSize>, 3> last;
  int outliers;  // how many queries may reach points that are in no bin
};

BatchBins find_bins(const BinGrid& grid, std::span<const ScanCentre> centres, const Position& reach,
                    float radius) {
  BatchBins bins;  // NOLINT(*-member-init)
  int outliers = 0;
  const std::array<BinAxis, 3> axes = grid.axes;
  const Position offsets = reach;
  for (size_t i = 0; i < RangeSearch::kBatchSize; ++i) {
    outliers += int{!stays_among_bins(centres[i].place, radius)};
#pragma GCC unroll 3
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      bins.first[axis][i] = axes[axis].bin(centres[i].place[axis] - offsets[axis]);
      bins.last[axis][i] = axes[axis].bin(centres[i].place[axis] + offsets[axis]);
    }
  }
  bins.outliers = outliers;
  return bins;
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): only the segments that are written are read
RangeSearch::RangeSearch(const SpatialIndex& index, float inner_square, float radius, const Output& output)
    : index_(index),
      starts_(index.starts_.data()),
      scan_{.coordinates = {index.coordinates_[0].data(), index.coordinates_[1].data(),
                            index.flat_ ? nullptr : index.coordinates_[2].data()},
            .items = index.items_.data(),
            .centres = nullptr,
            .ends = output.ends + 1,
            .inner_square = inner_square,
            .outer_square = abi::greatest_square_within(radius),
            .spacing = output.spacing},
      radius_reach_(reach_of(radius)),
      reach_{radius_reach_, radius_reach_, radius_reach_},
      first_hit_(output.ends[0]),
      next_hit_(output.ends[0]),
      room_(output.room) {}

// Most runs fit in two segments, so the CPU seldom mispredicts the loop's end.
[[gnu::noinline]] Segment* RangeSearch::add_run(uint32_t begin, uint32_t end, Segment* out) {
  do {
    out = make_room(add_two_segments(out, begin, std::min(end - begin, 2 * kScanLanes), query_));
    begin += 2 * kScanLanes;
  } while (begin < end);
  return out;
}

// Adds up to kRowsAtOnce rows, from `bin` on. Those that the box lacks become empty runs, which costs less
// than a branch.
[[gnu::always_inline]] inline Segment* RangeSearch::add_few_rows(uint32_t bin, uint32_t width,
                                                                 uint32_t stride, int32_t rows,
                                                                 Segment* out) {
  const uint32_t* const starts = starts_;
  const uint16_t query = query_;
#pragma GCC unroll 3
  for (int32_t i = 0; i < kRowsAtOnce; ++i, bin += stride) {
    const uint32_t is_there = i == 0 ? UINT32_MAX : (i - rows) >> 31;
    const uint32_t begin = starts[bin & is_there];
    const uint32_t end = starts[(bin + width) & is_there];
    if (end - begin > 2 * kScanLanes) [[unlikely]] {
      out = add_run(begin, end, out);
    } else {
      out = add_two_segments(out, begin, end - begin, query);
    }
  }
  return make_room(out);
}

[[gnu::noinline]] Segment* RangeSearch::add_many_rows(const BinGrid& grid, const BinBox& box, Segment* out) {
  const uint32_t width = box.last[0] + 1 - box.first[0];
  for (int32_t z = box.first[2]; z <= box.last[2]; ++z) {
    for (int32_t y = box.first[1]; y <= box.last[1]; y += kRowsAtOnce)
      out = add_few_rows(grid.row(y, z) + box.first[0], width, grid.axes[0].bins, box.last[1] + 1 - y, out);
  }
  return out;
}

[[gnu::always_inline]] inline Segment* RangeSearch::add_rows(const BinGrid& grid, const BinBox& box,
                                                             Segment* out) {
  const int32_t rows = box.last[1] + 1 - box.first[1];
  if (rows > kRowsAtOnce || grid.axes[2].bins > 1) return add_many_rows(grid, box, out);
  return add_few_rows(grid.row(box.first[1], 0) + box.first[0], box.last[0] + 1 - box.first[0],
                      grid.axes[0].bins, rows, out);
}

[[gnu::always_inline]] inline Segment* RangeSearch::visit(const BinGrid& grid, const Position& centre,
                                                          const BinBox& box, Segment* out) {
  return grid.has_subgrids ? visit_parent(grid, centre, box, out) : add_rows(grid, box, out);
}

// A subgrid only reorders its bin, so one with few points is simply scanned with the bins beside it.
Segment* RangeSearch::visit_parent(const BinGrid& grid, const Position& centre, const BinBox& box,
                                   Segment* out) {
  const uint32_t* const starts = starts_;
  for (int32_t z = box.first[2]; z <= box.last[2]; ++z) {
    for (int32_t y = box.first[1]; y <= box.last[1]; ++y) {
      const uint32_t row = grid.row(y, z);
      uint32_t bin = row + box.first[0];
      uint32_t begin = starts[bin];
      for (; bin <= row + box.last[0]; ++bin) {
        if (starts[bin + 1] - starts[bin] <= kShortRun) continue;
        if (begin != starts[bin]) out = add_run(begin, starts[bin], out);
        begin = starts[bin + 1];
        const BinGrid& subgrid = index_.grids_[index_.subgrids_[bin]];
        if (subgrid.touches(centre, reach_))
          out = visit(subgrid, centre, subgrid.bins_near(centre, reach_), out);
      }
      if (begin != starts[bin]) out = add_run(begin, starts[bin], out);
    }
  }
  return out;
}

// Scans the segments so far, or gives up their queries and all later ones if the hits might not fit.
Segment* RangeSearch::scan(const Segment* end) {
  const std::span<const Segment> segments(segments_.data(), end);
  if (static_cast<size_t>(next_hit_ - first_hit_) + (segments.size() * kScanLanes) > room_) {
    answered_ = std::min(answered_, segments.front().centre());
  } else if (!segments.empty() && segments.front().centre() < answered_) {
    next_hit_ = scan_.run(segments, next_hit_);
  }
  return segments_.data();
}

// Finds the bins of all the queries with vectors, and fetches their starts early. Gives null, having done
// nothing, if a centre is too far out for that.
Segment* RangeSearch::gather_batch(std::span<const ScanCentre, kBatchSize> centres) {
  const BinGrid& root = index_.grids_.front();
  const auto [first, last, outliers] =
      with_wide_vectors([&] { return find_bins(root, centres, reach_, radius_reach_); });
  if (outliers != 0) return nullptr;
  for (size_t i = 0; i < kBatchSize; ++i) {
    const uint32_t* low = starts_ + root.row(first[1][i], first[2][i]) + first[0][i];
    const ptrdiff_t rows = last[1][i] - first[1][i];
    prefetch(low);
    prefetch(low + (rows / 2 * root.axes[0].bins));
    prefetch(low + (rows * root.axes[0].bins));
  }
  Segment* out = segments_.data();
  for (uint16_t i = 0; i < answered_; ++i) {
    query_ = i;
    out = visit(root, centres[i].place,
                {{first[0][i], first[1][i], first[2][i]}, {last[0][i], last[1][i], last[2][i]}}, out);
  }
  return out;
}

size_t RangeSearch::run(std::span<const ScanCentre> centres) {
  scan_.centres = centres.data();
  answered_ = static_cast<uint16_t>(centres.size());
  int32_t** const ends = scan_.ends;
  std::fill_n(ends, centres.size(), next_hit_);
  if (index_.count_ == 0 || scan_.outer_square < 0) return answered_;

  // So few points are one segment, which is scanned sooner than its bins are found.
  const bool uses_bins = index_.binned_ > 0 && index_.count_ > kScanLanes;
  Segment* out =
      uses_bins && centres.size() == kBatchSize ? gather_batch(centres.first<kBatchSize>()) : nullptr;
  if (out == nullptr) {
    out = segments_.data();
    for (query_ = 0; query_ < answered_; ++query_) {
      const Position& centre = centres[query_].place;
      const BinGrid* root =
          uses_bins && stays_among_bins(centre, radius_reach_) ? index_.grids_.data() : nullptr;
      out = root != nullptr ? visit(*root, centre, root->bins_near(centre, reach_), out)
                            : add_run(0, index_.count_, out);
    }
  }
  scan(out);
  // A query without segments has no end yet.
  for (size_t query = 1; query < answered_; ++query) ends[query] = std::max(ends[query], ends[query - 1]);
  return answered_;
}

bool find_near_box(const SpatialIndex& index, const QueryBounds& bounds, float radius,
                   const RangeSearch::Output& output) {
  const auto reach = [&](float offset) { return reach_of(reach_of(radius) + reach_of(offset)); };
  const auto [x, y, z] = bounds.half_size;
  RangeSearch search(index, -1, reach(distance_between(bounds.half_size, {})), output);
  search.narrow_to({reach(x), reach(y), reach(z)});
  const ScanCentre centre = {bounds.centre, kNoItem};
  return search.run({&centre, 1}) != 0;
}

}  // namespace gai::runtime
