// Range queries, one at a time.
#include <algorithm>

#include "runtime/abi/squares.h"
#include "runtime/space/range_search.h"
#include "runtime/space/spatial_index.h"

namespace gai::runtime {
namespace {

size_t search_once(const SpatialIndex& index, const ScanCentre& centre, float inner_square, float radius,
                   int32_t* out, size_t spacing) {
  std::array ends = {out, out};
  RangeSearch(index, inner_square, radius, {.ends = ends.data(), .spacing = spacing}).run({&centre, 1});
  return ends[1] - out;
}

}  // namespace

size_t SpatialIndex::within(const Position& centre, float radius, int32_t skip, int32_t* out) const {
  return search_once(*this, {centre, skip}, -1, radius, out, 0);
}

size_t SpatialIndex::within_placed(const Position& centre, float radius, int32_t skip, int32_t* out) const {
  return search_once(*this, {centre, skip}, -1, radius, out, buffer_size());
}

size_t SpatialIndex::between(const Position& centre, float inner, float outer, int32_t skip,
                             int32_t* out) const {
  return search_once(*this, {centre, skip}, abi::greatest_square_within(inner), outer, out, 0);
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
